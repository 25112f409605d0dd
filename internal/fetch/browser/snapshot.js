// Writes the page down with what outerHTML leaves out: shadow trees, and the documents of its own frames.
(limit, closedRoots) => {
  const write = (doc, depth) => {
    const closed = doc.defaultView[closedRoots], shadowRoots = [];
    const visit = root => {
      for (const element of root.querySelectorAll('*')) {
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
    if (!shadowRoots.length || !top.getHTML) return top.outerHTML;
    const tag = top.cloneNode(false).outerHTML, end = tag.lastIndexOf('</');
    return tag.slice(0, end) + top.getHTML({shadowRoots}) + tag.slice(end);
  };
  // The page is cut just past the limit, so that a huge one is refused without being carried over.
  return {URL: location.href, HTML: ('<!DOCTYPE html>' + write(document, 3)).slice(0, limit + 1).toWellFormed()};
}
