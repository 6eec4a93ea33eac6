<w:numbering xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:abstractNum><w:multiLevelType w:val="hybridMultilevel"/><w:name w:val="bullets"/>
    <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/><w:pPr><w:ind w:left="360" w:hanging="360"/></w:pPr><w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:lvl>
    <w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="–"/><w:pPr><w:ind w:left="720" w:hanging="360"/></w:pPr><w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:lvl>
    <w:lvl w:ilvl="2"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/><w:pPr><w:ind w:left="1080" w:hanging="360"/></w:pPr><w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:lvl>
    <w:lvl w:ilvl="3"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="–"/><w:pPr><w:ind w:left="1440" w:hanging="360"/></w:pPr><w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:lvl>
    <w:lvl w:ilvl="4"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/><w:pPr><w:ind w:left="1800" w:hanging="360"/></w:pPr><w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:lvl>
    <w:lvl w:ilvl="5"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="–"/><w:pPr><w:ind w:left="2160" w:hanging="360"/></w:pPr><w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:lvl>
    <w:lvl w:ilvl="6"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/><w:pPr><w:ind w:left="2520" w:hanging="360"/></w:pPr><w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:lvl>
    <w:lvl w:ilvl="7"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="–"/><w:pPr><w:ind w:left="2880" w:hanging="360"/></w:pPr><w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:lvl>
    <w:lvl w:ilvl="8"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/><w:pPr><w:ind w:left="3240" w:hanging="360"/></w:pPr><w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:lvl></w:abstractNum>
  <w:abstractNum><w:multiLevelType w:val="hybridMultilevel"/><w:name w:val="steps"/>
    <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/><w:pPr><w:ind w:left="360" w:hanging="360"/></w:pPr><w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:lvl></w:abstractNum>
  <w:abstractNum><w:multiLevelType w:val="hybridMultilevel"/><w:name w:val="references"/>
    <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="[%1]"/><w:pPr><w:ind w:left="520" w:hanging="520"/></w:pPr><w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:lvl></w:abstractNum>
</w:numbering>
