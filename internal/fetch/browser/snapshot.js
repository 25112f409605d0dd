// Writes the page down with what outerHTML leaves out: shadow trees, the documents of its own frames,
// and what its style sheets hide or strike out.
(limit, closedRoots, marks) => {
  // What a style sheet hides is a state, such as "Sold out", only if it is short and not one click away.
  const longestState = 200, folding = /collaps|accordion|tab-?(pane|content)|panel|slide|carousel|dropdown|toggle/i;
  const isFolded = element => folding.test(`${element.getAttribute('class')} ${element.parentElement?.getAttribute('class')}`);
  const markOf = element => {
    if (element.matches('head, head *, body, script, style, template, noscript, input[type=hidden]')) return '';
    const style = element.ownerDocument.defaultView.getComputedStyle(element);
    if (style.display !== 'none') return style.textDecorationLine.includes('line-through') ? marks.struck : '';
    const text = element.textContent.trim() || element.getAttribute('value') || '';
    return text && text.length <= longestState && !isFolded(element) ? marks.hidden : '';
  };
  const write = (doc, depth) => {
    const closed = doc.defaultView[closedRoots], shadowRoots = [], styled = [];
    const visit = root => {
      for (const element of root.querySelectorAll('*')) {
        const mark = markOf(element);
        if (mark) styled.push([element, mark]);
        const shadow = element.shadowRoot ?? closed?.get(element);
        if (shadow) {
          shadowRoots.push(shadow);
          visit(shadow);
        }
        const inner = depth > 0 && element.contentDocument;
        if (inner?.body?.hasChildNodes() && /html|plain/.test(inner.contentType)) {
          const base = `<base href="${inner.baseURI.replace(/["&]/g, c => `&#${c.charCodeAt(0)};`)}">`;
          element.setAttribute('srcdoc', base + write(inner, depth - 1));
        }
      }
    };
    const top = doc.documentElement;
    if (!top) return '';
    visit(doc);
    // Styles are all read before any is written, or each would be worked out anew.
    for (const [element, mark] of styled) element.setAttribute('style', (element.getAttribute('style') ?? '') + mark);
    if (!shadowRoots.length || !top.getHTML) return top.outerHTML;
    const tag = top.cloneNode(false).outerHTML, end = tag.lastIndexOf('</');
    return tag.slice(0, end) + top.getHTML({shadowRoots}) + tag.slice(end);
  };
  // The page is cut just past the limit, so that a huge one is refused without being carried over.
  return {URL: location.href, HTML: ('<!DOCTYPE html>' + write(document, 3)).slice(0, limit + 1).toWellFormed()};
}
