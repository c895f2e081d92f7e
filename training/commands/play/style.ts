export const STYLE = `
:root { --ink: #1c2430; --soft: #566171; --line: #d5dae2; --wash: #f4f6f9; --you: #0072b2; --them: #c4570a; --bad: #b3261e }
* { box-sizing: border-box }
body { margin: 0 auto; max-width: 920px; padding: clamp(8px, 2vw, 24px) clamp(12px, 3vw, 32px) 48px; background: white;
  color: var(--ink); font: 16px/1.4 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: clamp(20px, 4vw, 28px) }
h2 { margin: 16px 0 6px; font-size: 19px }
h2:focus { outline: none }
p { margin: 6px 0 }
p:empty { margin: 0 }
small, .rules, thead { color: var(--soft) }
small { display: block; font-size: 13px; line-height: 1.3; white-space: pre-line }
.rules { font-size: 14px }
.briefing { max-height: 45vh; overflow-y: auto }
summary { width: fit-content; padding: 6px 0; color: var(--you); cursor: pointer }
details form { margin-bottom: 12px; padding: 12px; border-radius: 8px; background: var(--wash) }
.menus { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(220px, 100%), 1fr)); gap: 8px 16px }
select, input, button { min-height: 36px; padding: 5px 8px; border: 1px solid #8792a2; border-radius: 6px;
  background: white; color: var(--ink); font: inherit }
select, input { width: 100%; min-width: 0 }
.menu { position: relative; min-height: 36px; padding: 7px 30px 7px 9px; border-radius: 6px; background: white }
.menu::after { content: "▾"; position: absolute; top: 7px; right: 10px; pointer-events: none }
.menu select { position: absolute; inset: 0; height: 100%; appearance: none; background: none; color: transparent }
.menu:has(:disabled) { background: var(--wash) }
option { background: white; color: var(--ink) }
button { min-height: 40px; padding: 6px 16px; cursor: pointer }
button:hover { background: var(--wash) }
button:disabled { opacity: 0.45; cursor: default }
button.main { border-color: var(--you); background: var(--you); color: white }
:is(select, input, button, summary, .scroll):focus-visible { outline: 2px solid var(--ink); outline-offset: 2px }
.row { display: grid; grid-template-columns: 4fr 3fr 3fr; gap: 2px 12px; align-items: center; padding: 6px 0;
  border-bottom: 1px solid var(--line); font-variant-numeric: tabular-nums }
.row > * { min-width: 0 }
.row :is(select, input), .final input, .remark select { scroll-margin: 130px 0 170px }
.status, .actions { position: sticky; background: white }
.status { top: 0; align-items: start; border-bottom: 2px solid var(--line) }
.status h2 { margin: 0; white-space: nowrap }
.status strong { display: block }
.actions { bottom: 0; padding: 4px 0 8px }
.actions p { margin: 0 0 4px; font-size: 14px }
.buttons { display: flex; flex-wrap: wrap; gap: 6px 8px }
.said { display: block; min-width: 220px; white-space: normal }
.remark { margin: 8px 0 }
.final { display: flex; gap: 8px; align-items: center; width: fit-content; font-size: 14px }
.final input { width: 18px; margin: 0 }
meter { display: block; width: 100%; height: 12px }
dialog { max-width: min(420px, 92vw); border: 1px solid var(--line); border-radius: 8px }
dialog::backdrop { background: #1c243066 }
.actions dialog p { margin-bottom: 12px; font-size: 16px }
.alert, .loss h2 { color: var(--bad) }
.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 5px 8px 5px 0; border-bottom: 1px solid var(--line); font-weight: normal; text-align: left; overflow-wrap: normal }
.terms { margin-bottom: 10px; font-size: 14px }
tfoot { background: var(--wash) }
.history { font-size: 13px; white-space: nowrap }
.history :is(th, td) { padding-right: 16px }
.changed { font-weight: 700 }
.yours th { color: var(--you) }
.theirs th { color: var(--them) }
.ending { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr)); gap: 8px 32px; margin-top: 12px }
@media (max-width: 600px) {
  .row { grid-template-columns: 2fr 3fr; padding: 4px 0 }
  .name { grid-column: 1 / -1 }
  .name label { float: left; margin-right: 8px; font-weight: 600; line-height: 1.1 }
  .status .name { display: flex; gap: 12px; align-items: center; justify-content: space-between }
  .status .name small { text-align: right }
  .buttons button { flex: 1 1 40%; padding: 6px }
}
@media (forced-colors: active) { .menu span { visibility: hidden } }
@media (max-height: 480px) { .status, .actions { position: static } }
svg { width: 100%; max-width: 460px; font-size: 12px }
svg text { fill: var(--soft) }
svg .grid { stroke: #e9ecf0 }
svg polyline { fill: none; stroke-width: 1.5; opacity: 0.45 }
svg .front { fill: var(--soft); stroke: var(--soft) }
svg .yours { fill: var(--you); stroke: var(--you) }
svg .theirs { fill: var(--them); stroke: var(--them) }
svg .no-deal { fill: white; stroke: var(--ink); stroke-dasharray: 2 2 }
svg .nash { fill: none; stroke: #009e73; stroke-width: 2.5 }
svg .better { fill: #cc79a7; stroke: var(--ink) }
svg .deal { fill: #f0c020; stroke: var(--ink); stroke-width: 1.5 }
`;
