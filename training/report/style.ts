import { LIGHT_GREY, TEXT_COLOUR } from "./figure.ts";

export const STYLE = `
:root { --ink: ${TEXT_COLOUR}; --soft: #566171; --line: ${LIGHT_GREY}; --wash: #f4f6f9; --good: #00684a; --bad: #b3261e }
* { box-sizing: border-box }
body { margin: 0 auto; max-width: 1160px; padding: 28px clamp(12px, 3vw, 32px) 64px; background: white;
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 6px 0 8px; font-size: clamp(22px, 3.2vw, 32px); line-height: 1.2 }
h2 { margin: 44px 0 4px; padding-top: 20px; border-top: 1px solid var(--line); font-size: 22px }
h3 { margin: 24px 0 2px; font-size: 16px }
p { margin: 6px 0; max-width: 56em }
a { color: #0063a0 }
nav { display: flex; flex-wrap: wrap; gap: 4px 18px; margin-top: 20px }
summary { margin-top: 12px; cursor: pointer }
.guide, .note, figcaption, small { color: var(--soft) }
.note, figcaption, small { font-size: 13px }
.good { color: var(--good) }
.bad { color: var(--bad) }
.alert { padding: 8px 12px; max-width: none; border-left: 4px solid var(--bad); background: #fdf0ef }
.grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(300px, 100%), 1fr)); gap: 12px 20px }
.cards { margin: 16px 0 }
.card { padding: 12px 16px; border-radius: 8px; background: var(--wash) }
.card strong { display: block; font-size: 28px; line-height: 1.3 }
.card small { display: block }
.key { display: flex; flex-wrap: wrap; gap: 2px 18px; max-width: none }
.name i { display: inline-block; width: 10px; height: 10px; margin-right: 7px; border-radius: 50% }
.chart { margin: 8px 0 }
.pickers { display: flex; flex-wrap: wrap; gap: 8px 16px }
label { max-width: min(100%, 320px); color: var(--soft); font-size: 13px }
select { display: block; max-width: 100%; padding: 5px 8px; border: 1px solid var(--line);
  border-radius: 6px; background: white; color: var(--ink); font: inherit; font-size: 15px }
.scroll { overflow: auto hidden }
.transcript { max-height: 70vh; overflow: auto }
table { width: 100%; margin: 8px 0; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
details table { width: auto }
details :is(td, th + th) { padding-left: clamp(6px, 3vw, 40px) }
th, td { padding: 4px 6px; border-bottom: 1px solid #e9ecf0; text-align: right }
td { white-space: nowrap }
thead th { border-color: var(--line); color: var(--soft); vertical-align: bottom; overflow-wrap: normal }
tbody th { font-weight: normal }
th:first-child { position: sticky; left: 0; min-width: clamp(130px, 17vw, 190px); background: white; text-align: left }
tbody tr:hover > * { background: var(--wash) }
.dialogue td { padding: 3px 8px; text-align: left; vertical-align: top }
.dialogue td:last-child { min-width: 16em; width: 100%; white-space: normal }
.own { background: #e8f2fa }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 20px }
dt { color: var(--soft) }
dd { margin: 0 }
@media print { nav { display: none } .chart { break-inside: avoid } }
`;
