/** The time after a move in which a tap is ignored. Some touch browsers do not count the taps of a double tap. */
const PAUSE_MS = 300;

/**
 * Keeps a double click or a held key from pressing the button that replaces the first, which would spend a round.
 * @returns A function to call after each move, once the new buttons are in `container`.
 */
export function guardRepeatedInput(container: HTMLElement): () => void {
  const blockClick = (event: MouseEvent): void => {
    const button = (event.target as Element).closest("button");
    // `detail` is the click count, or 0 for a key press.
    const isRepeated = event.detail > 1 || (event.detail === 1 && button?.ariaDisabled === "true");
    if (button === null || !isRepeated) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("click", blockClick, { capture: true });
  document.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
  return () => {
    const buttons = [...container.querySelectorAll("button")];
    for (const button of buttons) button.ariaDisabled = "true";
    setTimeout(() => {
      for (const button of buttons) button.ariaDisabled = null;
    }, PAUSE_MS);
  };
}
