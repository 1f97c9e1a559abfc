/**
 * Settles when the reader first comes within half a window of an element.
 * @param {Element} element
 * @returns {Promise<void>}
 */
export function approach(element) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
        observer.disconnect();
        resolve();
      },
      { rootMargin: "50% 0px" },
    );
    observer.observe(element);
  });
}
