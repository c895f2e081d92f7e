// SVG elements and text. Texts are those of Plotly figures: escaped, with `<br>` between lines.
import { escapeText } from "../markup.ts";

export type Attributes = Readonly<Record<string, string | number | undefined>>;

export const FONT_SIZE = 12;
export const LINE_HEIGHT = 14;
/** A generous mean width of a character, in ems. There is no font to measure outside a browser. */
const CHARACTER_WIDTH = 0.58;

/** Creates an element. `content` must be SVG already. */
export function createElement(name: string, attributes: Attributes, content = ""): string {
  const formatted = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(
      ([key, value]) =>
        ` ${key}="${typeof value === "number" ? Number(value.toFixed(2)) : escapeText(`${value}`)}"`,
    );
  return `<${name}${formatted.join("")}${content === "" ? "/>" : `>${content}</${name}>`}`;
}

/** Creates `text`, with its lines centred vertically on `y`. */
export function createText(text: string, x: number, y: number, attributes: Attributes = {}): string {
  const lines = splitLines(text);
  const isEmphasised = /^<b>.*<\/b>$/.test(text);
  const style = isEmphasised ? { "font-weight": "bold", "text-decoration": "underline" } : {};
  const top = y + 0.35 * FONT_SIZE - ((lines.length - 1) * LINE_HEIGHT) / 2;
  return lines
    .map((line, i) =>
      createElement("text", { x, y: top + i * LINE_HEIGHT, ...style, ...attributes }, escapeText(line)),
    )
    .join("");
}

/** Estimates the size of `text`, in pixels. */
export function measureText(text: string): { width: number; height: number } {
  const lines = splitLines(text);
  const length = Math.max(...lines.map((line) => line.length));
  return { width: length * CHARACTER_WIDTH * FONT_SIZE, height: lines.length * LINE_HEIGHT };
}

/** Returns the plain lines of `text`, without the characters that XML forbids. */
function splitLines(text: string): string[] {
  return text.split("<br>").map((line) =>
    line
      .replace(/<\/?[bu]>/g, "")
      .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(Number(code)))
      .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " "),
  );
}
