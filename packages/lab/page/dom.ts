// Every text goes into the page as a text node, and so is never read as markup.

export type Child = Node | string | false | undefined;

const PAGE_SIZE = 25;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** On a narrow screen a row is a list, in which each cell shows its heading. */
export function table(head: string[], rows: Child[][]): HTMLElement {
  const heading = el('tr', {}, ...head.map((text) => el('th', { scope: 'col' }, text)));
  const toCell = (content: Child, column: number) => {
    const cell = el('td', {}, content);
    cell.dataset.heading = head[column];
    return cell;
  };
  const body = rows.map((cells) => el('tr', {}, ...cells.map(toCell)));
  return el('table', {}, el('thead', {}, heading), el('tbody', {}, ...body));
}

export function badge(status: string): HTMLElement {
  const tone = /succeeded|active/.test(status) ? 'good' : /failed|rolled|retired/.test(status) ? 'bad' : '';
  return el('span', { className: `badge ${tone}` }, status);
}

export function list(items: readonly Child[]): HTMLElement {
  return el('ul', {}, ...items.map((item) => el('li', {}, item)));
}

export function block(text: string): HTMLElement {
  return el('pre', {}, text);
}

/** Only one page of the items is ever in the document, however many there are. */
export function paged<Item>(
  noun: string,
  items: Item[],
  wordsOf: (item: Item) => string,
  render: (some: Item[]) => Node,
): HTMLElement {
  const words = items.map((item) => wordsOf(item).toLowerCase());
  let page = 0;
  const [shown, status] = [el('div'), el('span', { role: 'status' })];
  const search = el('input', {
    type: 'search',
    placeholder: `Filter ${noun}`,
    ariaLabel: `Filter ${noun}`,
    oninput: () => show(0),
  });
  const turn = (label: string, step: number) => el('button', { onclick: () => show(page + step) }, label);
  function show(wanted: number) {
    const terms = search.value.toLowerCase().split(/\s+/);
    const found = items.filter((_, index) => terms.every((term) => words[index]?.includes(term)));
    page = Math.max(0, Math.min(wanted, Math.ceil(found.length / PAGE_SIZE) - 1));
    const [from, some] = [page * PAGE_SIZE, found.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)];
    status.textContent =
      some.length > 0
        ? `${from + 1} to ${from + some.length} of ${found.length.toLocaleString('en')}`
        : `No ${noun}`;
    shown.replaceChildren(render(some));
  }
  show(0);
  return el(
    'div',
    {},
    el('div', { className: 'bar' }, search, status, turn('Previous', -1), turn('Next', 1)),
    shown,
  );
}
