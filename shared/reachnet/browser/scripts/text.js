// What a person reads in each element.
(elements) => elements.map((element) => {
  if (element.matches("select")) return [...element.selectedOptions].map((each) => each.label).join(", ");
  if (element.matches("input[type=password]")) return "";
  if (element.matches("input[type=checkbox], input[type=radio]")) return String(element.checked);
  if (element.matches("input, textarea")) return element.value;
  return element.innerText ?? element.textContent;
})
