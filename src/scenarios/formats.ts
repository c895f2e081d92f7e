import { LIMITS } from "../limits.ts";
import { decodeText, type SourceFile } from "../parsing/source-file.ts";

/** The file extension of each foreign format, in order of precedence for a directory with several formats. */
export const EXTENSIONS = {
  genius: /\.xml$/i,
  geniusweb: /\.json$/i,
  negmas: /\.ya?ml$/i,
  negmasJson: /\.json$/i,
  negolog: /\.json$/i,
} as const;

export type ForeignFormat = keyof typeof EXTENSIONS;
export type ScenarioFileFormat = "native" | ForeignFormat;

/** Distinguishes a serialised `Scenario` from the hand-written native format. */
export const SCENARIO_JSON_PATTERN = /"profiles"\s*:\s*\[\s*\{/;

const NEGMAS_CLASS_PATTERN =
  /\b(type|__python_class__)["']?\s*:\s*["']?[\w.:]{0,200}(OutcomeSpace|UtilityFunction|UFun)\b/;

/** The patterns that identify each format without parsing. The first row whose patterns all match is used. */
const FORMAT_SIGNATURES: readonly (readonly [ScenarioFileFormat, ...RegExp[]])[] = [
  ["genius", /^\s*<[\s\S]*?(?<=<)(negotiation_template|utility_space)\b/],
  // These precede the native format, since an issue may be called "parties".
  ["geniusweb", /"issuesValues"\s*:/],
  ["negolog", /"issueWeights"\s*:/, /"issues"\s*:/],
  ["negmasJson", /^\s*\{\s*"/, NEGMAS_CLASS_PATTERN],
  ["negmas", /^\s*\{/, NEGMAS_CLASS_PATTERN],
  ["negmas", /^["']?(type|__python_class__)["']?: *["']?[\w.:]*(OutcomeSpace|UtilityFunction|UFun)\b/m],
  // In an experiment file, `parties` is a number or a list of numbers.
  ["native", /(^|[{,])[ \t]*["']?parties["']?[ \t]*:(?![\s[-]*\d+[ \t]*([,\]}#]|$))/im],
  ["native", SCENARIO_JSON_PATTERN],
  ["native", /^["']?attributes["']?[ \t]*:/im],
];

/** Detects the format from the content, or returns `undefined`. Only `native` is a single-file format. */
export function detectFormat({ bytes }: SourceFile): ScenarioFileFormat | undefined {
  const text = decodeText(bytes.subarray(0, LIMITS.fileBytes));
  return FORMAT_SIGNATURES.find(([, ...patterns]) => patterns.every((pattern) => pattern.test(text)))?.[0];
}

/** Selects the files of `format`. An unrecognised file is matched by extension, so its error is reported. */
export function selectFiles(files: readonly SourceFile[], format: ForeignFormat): SourceFile[] {
  return files.filter((file) => {
    const detected = detectFormat(file);
    return detected === undefined ? EXTENSIONS[format].test(file.name) : detected === format;
  });
}

/** Returns the foreign format with the highest precedence and its files, or `undefined` if there is none. */
export function findForeignFiles(
  files: readonly SourceFile[],
): { format: ForeignFormat; files: SourceFile[] } | undefined {
  const formats = files.map(detectFormat);
  const format = (Object.keys(EXTENSIONS) as ForeignFormat[]).find((candidate) =>
    formats.includes(candidate),
  );
  return format && { format, files: selectFiles(files, format) };
}
