// Sets the paragraphs and tables of flow.py. Strings are only ever shown, never evaluated.
#let report = json(bytes(sys.inputs.report))
#let (ink, accent, muted) = (rgb("14263c"), rgb("1d5a9e"), rgb("5a6675"))
#let (hairline, wash) = (rgb("d5dbe3"), rgb("f3f5f8"))
#let latin = ("Inter", "Helvetica Neue", "Segoe UI", "Arial", "Liberation Sans", "Noto Sans", "DejaVu Sans", "Libertinus Serif")
#let chinese = ("Noto Sans CJK SC", "Source Han Sans SC", "Noto Sans SC", "PingFang SC", "Microsoft YaHei", "WenQuanYi Micro Hei")
#let is-chinese = report.language == "zh"
// In Chinese, quotation marks and dashes come from the Chinese font.
#let first = if is-chinese { latin.map(name => (name: name, covers: "latin-in-cjk")) } else { latin }

#set document(title: report.title, keywords: report.mark)
#set text(font: first + chinese, size: 10pt, lang: report.language, fill: rgb("1c2430"))
#set par(leading: if is-chinese { 0.9em } else { 0.75em }, spacing: 1.3em)
#set page(paper: "a4", margin: 25mm, footer: context {
  set text(7.5pt, muted)
  let title = report.title.clusters()
  let short = if title.len() > 45 { title.slice(0, 45).join() + "…" } else { report.title }
  grid(columns: (1fr, auto), short, counter(page).display("1 / 1", both: true))
})
#show title: set text(20pt, ink)
#show title: set par(leading: 0.5em)
#show heading: set text(fill: ink)
#show heading: set block(above: 1.9em, below: 0.95em)
#show heading.where(level: 1): set text(13pt)
#show heading.where(level: 2): set text(11pt)
#show raw: set text(font: ("DejaVu Sans Mono",) + chinese, size: 8.5pt)
#set list(marker: (text(accent, "•"), text(accent, "–")), body-indent: 0.8em, spacing: 1em)
#set enum(numbering: n => text(accent, str(n) + "."), body-indent: 0.7em, spacing: 1em)
// A path or a hash would run off the page.
#let breakable(words) = if words.len() < 36 { words } else {
  words.replace(regex("[!-~]{36,}"), found => found.text.clusters().chunks(6).map(array.join).join("\u{200b}"))
}

#let piece(each) = {
  if each.style == "link" { link(label("reference-" + str(each.reference)), text(accent, each.text)) }
  else if each.reference > 0 {
    let look = if each.style == "checked" { (fill: rgb("8a4b9e"), style: "italic") } else { (fill: accent) }
    link(label("reference-" + str(each.reference)), text(size: 7pt, baseline: -2.5pt, ..look, "\u{2060}" + each.text))
  } else if each.style == "strong" { strong(breakable(each.text)) }
  else if each.style == "emphasis" { emph(breakable(each.text)) }
  else if each.style == "muted" { text(muted, breakable(each.text)) }
  else { breakable(each.text) }
}
#let words(pieces) = pieces.map(piece).join(default: "")

#let tabulate(part) = {
  set text(9pt)
  let rows = part.rows.map(row => row.map(words))
  let header = if part.has_header { (table.header(..rows.remove(0).map(strong)),) } else { () }
  table(
    columns: part.shares.map(share => share * 1fr), inset: (x: 6pt, y: 7pt),
    stroke: (x: none, y: 0.5pt + hairline), fill: (_, y) => if part.has_header and y == 0 { wash },
    ..header, ..rows.flatten(),
  )
}

#let paragraph(part, inner) = {
  let (style, body) = (part.style, words(part.pieces))
  if style == "paragraph" { par(body) }
  else if style == "item" { list.item([#body#inner]) }
  else if style == "step" { enum.item(part.number, [#body#inner]) }
  else if style == "reference" {
    let number = text(accent, "[" + str(part.number) + "]")
    let entry = block(spacing: 0.85em, text(8.5pt, grid(columns: (3em, 1fr), number, body)))
    [#entry#label("reference-" + str(part.number))]
  }
  else if style == "title" { title(body) }
  else if style == "heading" { heading(level: 1, body) }
  else if style == "subheading" { heading(level: 2, body) }
  else if style == "summary" {
    block(width: 100%, above: 1.2em, below: 1.9em, inset: (bottom: 10pt), stroke: (bottom: 1pt + accent), text(8.5pt, muted, body))
  }
  else if style == "alert" {
    block(width: 100%, below: 1.3em, inset: 9pt, fill: rgb("fdf4e0"), stroke: (left: 2.5pt + rgb("c27a00")), text(9pt, body))
  }
  else if style == "code" {
    block(width: 100%, sticky: true, inset: 8pt, radius: 2pt, fill: wash, raw(breakable(part.pieces.first().text), block: true))
  }
  else if style == "ruling" { block(sticky: true, above: 1.6em, below: 0.9em, text(9pt, muted, body)) }
  else if style == "side" { block(spacing: 0.7em, inset: (left: 9pt, y: 3pt), stroke: (left: 2pt + hairline), body) }
  else if style == "origin" { block(above: 1.1em, below: 1.6em, text(8pt, muted, body)) }
  else if style == "remark" { block(above: 1.7em, below: 0.8em, text(8pt, muted, body)) }
  else if style == "skipped" { block(spacing: 0.7em, inset: (left: 1em), text(8pt, muted, body)) }
  else { line(length: 100%, stroke: 0.5pt + hairline) }
}

// The parts that follow one and are deeper than it belong inside it.
#let set-flow(parts, level) = {
  let starts = range(parts.len()).filter(index => parts.at(index).at("level", default: 0) == level)
  for (start, end) in starts.zip(starts.slice(1) + (parts.len(),)) {
    let part = parts.at(start)
    if part.style == "table" { tabulate(part) } else {
      paragraph(part, if end > start + 1 { set-flow(parts.slice(start + 1, end), level + 1) })
    }
  }
}
#set-flow(report.flow, 0)
