// Finds a step's element and readies it. The state says what is left to do; none means "look again".
(action, selector, text) => {
  let matches;
  try {
    if (/^(\.?\/|\()/.test(selector)) {
      const found = document.evaluate(selector, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      matches = Array.from({length: found.snapshotLength}, (_, i) => found.snapshotItem(i));
    } else {
      matches = [...document.querySelectorAll(selector)];
    }
  } catch {
    return {state: 'invalid'};
  }
  if (action == 'wait_for') return matches.length ? {state: 'done'} : {};

  const element = matches.find(e => e.checkVisibility?.({visibilityProperty: true}) && !e.disabled);
  if (!element) return {};
  element.scrollIntoView({block: 'center', inline: 'center', behavior: 'instant'});
  if (action == 'click') {
    const box = element.getClientRects()[0] ?? element.getBoundingClientRect();
    const x = box.x + box.width / 2, y = box.y + box.height / 2;
    if (element.contains(document.elementFromPoint(x, y))) return {state: 'click', x, y};
    // A banner lies over it, and would take the mouse's click.
    element.dispatchEvent(new MouseEvent('click', {bubbles: true, cancelable: true}));
    return {state: 'done'};
  }
  element.focus();
  if (element.options) {
    const option = [...element.options].find(o => o.value == text || o.text == text);
    if (!option) return {state: 'unfillable'};
    option.selected = true;
    for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, {bubbles: true}));
    return {state: 'done'};
  }
  if (element.select) element.select();
  else if (element.isContentEditable) getSelection().selectAllChildren(element);
  else return {state: 'unfillable'};
  return {state: 'type'};
}
