// The document as it is shown: with its shadow trees, and without what its styles hide.
() => {
  const inert = document.implementation.createHTMLDocument("");
  const copy = (node) => {
    const twin = inert.importNode(node, false);
    if (node.nodeType !== Node.ELEMENT_NODE) return twin;
    if (getComputedStyle(node).display === "none") return inert.createTextNode("");
    const assigned = node.assignedNodes?.() ?? [];
    for (const child of assigned.length ? assigned : (node.shadowRoot ?? node).childNodes) {
      twin.appendChild(copy(child));
    }
    return twin;
  };
  const described = "title, meta[name], meta[property], script[type='application/ld+json']";
  return {
    head: [...document.querySelectorAll(described)].map((each) => each.outerHTML).join(""),
    body: document.body?.tagName === "BODY" ? copy(document.body).innerHTML ?? "" : "",
  };
}
