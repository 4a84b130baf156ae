// Strings from the JSON are shown as they are. Nothing here may pass one to `eval`.
#let article = json(bytes(sys.inputs.article))
#let (ink, quiet, accent, doubt) = (luma(15), luma(85), rgb("#1c4f94"), rgb("#864400"))
#let tall = article.rtl or article.language in ("zh", "ja", "ko")

#let cut(words, most) = {
  let letters = words.clusters()
  if letters.len() > most { letters.slice(0, most).join() + "…" } else { words }
}

#set document(title: cut(article.title, 500))
#set text(
  font: article.fonts,
  size: 11pt,
  fill: ink,
  lang: article.language,
  dir: if article.rtl { rtl } else { ltr },
)
#set page(
  paper: "a4",
  margin: (x: 30mm, top: 27mm, bottom: 29mm),
  header: context if here().page() > 1 {
    text(8.5pt, quiet, cut(article.title, if tall { 42 } else { 85 }))
  },
  footer: context align(center, text(9pt, quiet, {
    if article.site != "" [#article.site #h(0.4em) · #h(0.4em)]
    counter(page).display("1")
  })),
  background: if article.draft_mark != "" {
    rotate(-50deg, text(46pt, luma(232), weight: "bold", article.draft_mark))
  },
)
#set par(justify: true, leading: if tall { 0.95em } else { 0.68em }, spacing: if tall { 1.4em } else { 1.15em })
#set list(indent: 0.6em, spacing: if tall { 1.1em } else { 0.85em })
#set enum(indent: 0.4em, spacing: if tall { 1.1em } else { 0.85em })
#show heading: set par(justify: false)
#show heading: set text(11pt)
#show heading: set block(above: 1.7em, below: 0.95em)
#show heading.where(level: 1): set text(13.5pt)
#show raw: set text(font: ("DejaVu Sans Mono", ..article.fonts), dir: ltr)
#show raw.where(block: true): set text(8.5pt)

// A word too long for its line, such as an address, may break anywhere rather than overflow.
#let breakable(words, longest: 40) = {
  show regex("[!-~]{" + str(longest) + ",}"): run => {
    // Boxes leave a copied address intact, but right-to-left text would reverse them.
    let letters = run.text.clusters()
    if article.rtl { letters.join(sym.zws) } else { letters.map(box).join() }
  }
  words
}

#let evidence(sentence, raised: true) = {
  if sentence.citations.len() > 0 {
    let cite(citation) = link(label("source-" + str(citation.number)), citation.text.replace(" ", "\u{a0}"))
    if raised and sentence.text != "" {
      sym.wj
      super(typographic: false, size: 0.7em, text(accent, sentence.citations.map(cite).join(sym.wj)))
    } else {
      text(accent, size: 0.9em, sentence.citations.map(cite).join([ ]))
    }
  }
  for mark in sentence.marks {
    let (colour, tint) = if mark == sentence.warning { (doubt, rgb("#fdeed3")) } else { (quiet, luma(240)) }
    [ ]
    box(fill: tint, radius: 2pt, inset: (x: 3pt), outset: (y: 2.5pt), text(8.5pt, colour, mark))
  }
}

#let styled(stretch) = {
  let words = if "code" in stretch.kinds { raw(stretch.text) } else { stretch.text }
  if "link" in stretch.kinds { words = link(stretch.text, text(accent, words)) }
  if "italic" in stretch.kinds { words = emph(words) }
  if "bold" in stretch.kinds { strong(words) } else { words }
}

#let prose(sentences, longest: 40) = {
  let dotted = underline.with(stroke: (paint: doubt, dash: "dotted", thickness: 0.7pt), offset: 2.5pt)
  let one(s) = {
    let words = s.stretches.map(styled).sum(default: [])
    breakable(if s.warning == "" { words } else { dotted(words) }, longest: longest) + evidence(s)
  }
  sentences.map(one).join([ ])
}

#let tabular(item) = {
  let count = item.header.len()
  let headed = item.header.any(name => name.text != "")
  // A repeated header that fills a page leaves no room for rows, and the layout never ends.
  let repeat = item.header.all(name => name.text.len() * count < 1500) and count < 20
  let cell(words) = prose((words,), longest: calc.max(6, calc.min(40, calc.quo(110, count))))
  set text(if count > 8 { 7.5pt } else if count > 5 { 8.5pt } else { 9.5pt }, hyphenate: count > 4)
  set par(justify: false)
  align(center, block(above: 1.5em, below: 1.5em, table(
    columns: count,
    align: item.numeric.map(numeric => top + if numeric { end } else { start }),
    inset: (x: if count > 5 { 3pt } else { 8pt }, y: 5.5pt),
    stroke: (_, y) => (top: if y == 0 { 0.9pt } else if y == 1 and headed { 0.5pt } else { 0.3pt + luma(200) }),
    ..if headed { (table.header(repeat: repeat, ..item.header.map(name => strong(cell(name)))),) },
    ..item.rows.flatten().map(cell),
    table.hline(stroke: 0.9pt),
  )))
  if item.source != none {
    align(center, block(below: 1.5em, move(dy: -0.7em, text(quiet, item.source.text) + [ ] + evidence(item.source, raised: false))))
  }
}

#if article.site != "" or article.logo_width > 0 {
  let logo = if article.logo_width > 0 { (image("logo.png", width: article.logo_width * 1mm, alt: article.site),) } else { () }
  block(below: 2.4em, grid(columns: logo.len() + 1, gutter: 4mm, align: horizon, ..logo, text(12pt, quiet, strong(article.site))))
}

#block(below: 1.8em, width: 100%, stroke: (bottom: 0.6pt), inset: (bottom: 1em), {
  set par(justify: false, leading: if tall { 0.7em } else { 0.5em })
  show title: set text(22pt)
  show title: set block(below: 0.9em)
  title(breakable(article.title, longest: 30))
  set text(9.5pt, quiet)
  par(article.facts.map(fact => fact.split(" · ")).flatten().map(box).join(h(0.6em) + "·" + h(0.6em)))
  if article.notice != "" { par(article.notice) }
})

#for item in article.blocks {
  if item.kind == "heading" {
    heading(level: item.level, bookmarked: item.words.text.len() < 2000, prose((item.words,)))
  } else if item.kind == "paragraph" {
    par(prose(item.sentences))
  } else if item.kind == "bullets" {
    let kind = if item.ordered { enum.with(start: item.start) } else { list }
    kind(tight: false, ..item.items.map(entry => prose(entry.sentences)))
  } else if item.kind == "table" {
    tabular(item)
  } else if item.kind == "code" {
    set par(justify: false)
    block(width: 100%, fill: luma(246), inset: 9pt, align(left, breakable(raw(item.text, block: true, lang: item.language), longest: 75)))
  } else if item.kind == "figure" {
    show figure: set block(above: 1.8em, below: 1.8em)
    figure(
      layout(room => {
        let drawing = image.with(bytes(item.svg), format: "svg", alt: cut(item.caption.text, 500))
        let high = measure(drawing(width: room.width)).height > 200mm
        if high { drawing(height: 200mm) } else { drawing(width: 100%) }
      }),
      numbering: none,
      caption: text(9.5pt, prose((item.caption,))),
    )
  }
}

#set par(justify: false)
#if article.sources.len() > 0 {
  heading(article.labels.sources)
  set text(9.5pt)
  for (index, source) in article.sources.enumerate(start: 1) {
    let location = text(dir: ltr, breakable(source.location, longest: 85))
    let lines = (
      if source.title != "" { strong(breakable(source.title)) },
      text(quiet, source.details),
      if source.web { link(source.location, text(accent, location)) } else if source.location != source.title { location },
    )
    let entry = grid(
      columns: (2.4em, 1fr),
      "[" + str(index) + "]", lines.filter(line => line != none).join(linebreak()),
    )
    [#block(entry, breakable: source.values().map(repr).join().len() > 2000)#label("source-" + str(index))]
  }
}

#if article.sign_offs.len() > 0 {
  let brief = article.sign_offs.join().len() < 3000
  block(above: 2.2em, width: 100%, breakable: not brief, stroke: (top: 0.6pt), inset: (top: 1.1em), {
    heading(article.labels.sign_offs)
    set text(9.5pt)
    for line in article.sign_offs { par(breakable(line, longest: 85)) }
  })
}
