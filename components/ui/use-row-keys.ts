import { type RefObject, useEffect, useEffectEvent } from "react";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
const USES_ARROWS = "input, textarea, select, pre, [role=menu], [role=listbox], [role=radiogroup], [role=tablist]";

function findRow(body: HTMLElement | null, id: string): HTMLElement | null | undefined {
  return body?.querySelector<HTMLElement>(`[data-row-id="${CSS.escape(id)}"]`);
}

/** Arrow keys move focus among a table's rows or, while one is open in a drawer, open its neighbour. */
export function useRowKeys(
  body: RefObject<HTMLElement | null>,
  openId: string | null | undefined,
  open: (id: string) => void,
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const step = STEPS[event.key];
    const { target } = event;
    if (!step || event.defaultPrevented || event.altKey || event.metaKey || !(target instanceof Element)) return;
    if (target.closest(`${USES_ARROWS}, [role$=dialog]:not([data-drawer])`)) return;

    const focused = body.current?.contains(target) ? target.closest("tr") : null;
    const current = openId ? findRow(body.current, openId) : focused;
    const next = step > 0 ? current?.nextElementSibling : current?.previousElementSibling;
    if (current) event.preventDefault();
    if (!(next instanceof HTMLElement) || !next.dataset.rowId) return;

    if (focused) next.focus();
    else next.scrollIntoView({ block: "nearest" });
    if (openId) open(next.dataset.rowId);
  });

  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);

  useEffect(() => {
    if (!openId) return;
    return () => {
      // Once the drawer has left the page, focus goes back to the row it last showed.
      requestAnimationFrame(() => document.querySelector("[data-drawer]") ?? findRow(body.current, openId)?.focus());
    };
  }, [body, openId]);
}
