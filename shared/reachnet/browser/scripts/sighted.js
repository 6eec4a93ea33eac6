// What an element is called, and all that the row or record around it holds.
(element) => {
  const isField = element.matches("select, textarea, input:not([type=submit], [type=button])");
  const record = element.closest("tr, li, article, form, [role=row]") ?? element.parentElement ?? element;
  return {
    label: (isField ? element.name : element.innerText || element.value || element.alt) || "",
    record: `${record.innerText} ${record.outerHTML}`,
  };
}
