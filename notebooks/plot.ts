/** A Plotly figure, as a value that a notebook shows when a cell ends with it. */
export function plot(title: string, data: readonly object[], layout: object = {}): object {
  const figure = { data, layout: { title: { text: title }, ...layout } };
  return {
    [Symbol.for("Jupyter.display")]: () => ({
      "application/vnd.plotly.v1+json": figure,
      "text/plain": `Figure: ${title}`,
    }),
  };
}

/** The titles of the two axes, for a layout. */
export function axes(x: string, y: string): object {
  const createAxis = (text: string): object => ({ title: { text }, automargin: true });
  return { xaxis: createAxis(x), yaxis: createAxis(y) };
}
