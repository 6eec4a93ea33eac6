<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault><w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:eastAsia="Microsoft YaHei" w:cs="Arial"/><w:sz w:val="21"/><w:lang w:val="en-US" w:eastAsia="zh-CN"/></w:rPr></w:rPrDefault>
    <w:pPrDefault><w:pPr><w:spacing w:before="0" w:after="0" w:line="276" w:lineRule="auto"/></w:pPr></w:pPrDefault></w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
  <w:style w:type="paragraph" w:styleId="BodyText"><w:name w:val="Body Text"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="80" w:after="140"/></w:pPr></w:style>
  <w:style w:type="paragraph" w:styleId="Title"><w:name w:val="Title"/><w:basedOn w:val="Normal"/><w:next w:val="BodyText"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="0" w:after="100" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="14263C"/><w:sz w:val="42"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:styleId="Subtitle"><w:name w:val="Subtitle"/><w:basedOn w:val="Normal"/><w:next w:val="BodyText"/><w:qFormat/>
    <w:pPr><w:pBdr><w:bottom w:val="single" w:sz="8" w:space="8" w:color="1D5A9E"/></w:pBdr><w:spacing w:before="0" w:after="280"/></w:pPr>
    <w:rPr><w:color w:val="5A6675"/><w:sz w:val="18"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/><w:basedOn w:val="Normal"/><w:next w:val="BodyText"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:keepLines/><w:spacing w:before="340" w:after="100" w:line="240" w:lineRule="auto"/><w:outlineLvl w:val="0"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="14263C"/><w:sz w:val="27"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:styleId="Heading2"><w:name w:val="heading 2"/><w:basedOn w:val="Normal"/><w:next w:val="BodyText"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:keepLines/><w:spacing w:before="240" w:after="80" w:line="240" w:lineRule="auto"/><w:outlineLvl w:val="1"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="14263C"/><w:sz w:val="23"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:styleId="ListBullet"><w:name w:val="List Bullet"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="0" w:after="70"/></w:pPr></w:style>
  <w:style w:type="paragraph" w:styleId="ListNumber"><w:name w:val="List Number"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="0" w:after="70"/></w:pPr></w:style>
  <w:style w:type="paragraph" w:styleId="Bibliography"><w:name w:val="Bibliography"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="0" w:after="50"/></w:pPr>
    <w:rPr><w:sz w:val="18"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="ReportAlert"><w:name w:val="Report Alert"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepLines/><w:pBdr><w:top w:val="single" w:sz="4" w:space="5" w:color="FDF4E0"/><w:left w:val="single" w:sz="24" w:space="8" w:color="C27A00"/><w:bottom w:val="single" w:sz="4" w:space="5" w:color="FDF4E0"/></w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="FDF4E0"/><w:spacing w:before="100" w:after="160"/><w:ind w:left="210"/></w:pPr>
    <w:rPr><w:sz w:val="19"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="ReportRuling"><w:name w:val="Report Ruling"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="160" w:after="80"/></w:pPr>
    <w:rPr><w:color w:val="5A6675"/><w:sz w:val="19"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="ReportSide"><w:name w:val="Report Side"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="D5DBE3"/></w:pBdr><w:spacing w:before="0" w:after="80"/><w:ind w:left="210"/></w:pPr></w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="ReportCode"><w:name w:val="Report Code"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:pBdr><w:top w:val="single" w:sz="4" w:space="5" w:color="F3F5F8"/><w:left w:val="single" w:sz="4" w:space="5" w:color="F3F5F8"/><w:bottom w:val="single" w:sz="4" w:space="5" w:color="F3F5F8"/><w:right w:val="single" w:sz="4" w:space="5" w:color="F3F5F8"/></w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="F3F5F8"/><w:spacing w:before="120" w:after="60" w:line="240" w:lineRule="auto"/><w:ind w:left="110" w:right="110"/></w:pPr>
    <w:rPr><w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/><w:noProof/><w:sz w:val="18"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="ReportOrigin"><w:name w:val="Report Origin"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="70" w:after="160"/></w:pPr>
    <w:rPr><w:color w:val="5A6675"/><w:sz w:val="17"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="ReportRemark"><w:name w:val="Report Remark"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="200" w:after="50"/></w:pPr>
    <w:rPr><w:color w:val="5A6675"/><w:sz w:val="17"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="ReportSkipped"><w:name w:val="Report Skipped"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="0" w:after="20"/><w:ind w:left="240"/></w:pPr>
    <w:rPr><w:color w:val="5A6675"/><w:sz w:val="17"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="ReportRule"><w:name w:val="Report Rule"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:pBdr><w:bottom w:val="single" w:sz="4" w:space="1" w:color="D5DBE3"/></w:pBdr><w:spacing w:before="0" w:after="140" w:line="120" w:lineRule="auto"/></w:pPr></w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="ReportCell"><w:name w:val="Report Cell"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="60" w:after="60" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr><w:sz w:val="19"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="ReportColumn"><w:name w:val="Report Column"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="60" w:after="60" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="14263C"/><w:sz w:val="19"/></w:rPr></w:style>
  <w:style w:type="paragraph" w:styleId="Footer"><w:name w:val="footer"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:jc w:val="right"/></w:pPr>
    <w:rPr><w:color w:val="5A6675"/><w:sz w:val="16"/></w:rPr></w:style>
  <w:style w:type="character" w:styleId="Strong"><w:name w:val="Strong"/><w:qFormat/>
    <w:rPr><w:b/></w:rPr></w:style>
  <w:style w:type="character" w:styleId="Emphasis"><w:name w:val="Emphasis"/><w:qFormat/>
    <w:rPr><w:i/></w:rPr></w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="ReportMuted"><w:name w:val="Report Muted"/><w:qFormat/>
    <w:rPr><w:color w:val="5A6675"/></w:rPr></w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="ReportCitation"><w:name w:val="Report Citation"/><w:qFormat/>
    <w:rPr><w:color w:val="1D5A9E"/><w:vertAlign w:val="superscript"/></w:rPr></w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="ReportParaphraseCitation"><w:name w:val="Report Paraphrase Citation"/><w:qFormat/>
    <w:rPr><w:i/><w:color w:val="8A4B9E"/><w:vertAlign w:val="superscript"/></w:rPr></w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="ReportLink"><w:name w:val="Report Link"/>
    <w:rPr><w:color w:val="1D5A9E"/></w:rPr></w:style>
  <w:style w:type="table" w:customStyle="1" w:styleId="ReportTable"><w:name w:val="Report Table"/><w:qFormat/>
    <w:tblPr><w:tblBorders><w:top w:val="single" w:sz="4" w:space="0" w:color="D5DBE3"/><w:bottom w:val="single" w:sz="4" w:space="0" w:color="D5DBE3"/><w:insideH w:val="single" w:sz="4" w:space="0" w:color="D5DBE3"/></w:tblBorders><w:tblCellMar><w:left w:w="110" w:type="dxa"/><w:right w:w="110" w:type="dxa"/></w:tblCellMar></w:tblPr>
    <w:tblStylePr w:type="firstRow"><w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="F3F5F8"/></w:tcPr></w:tblStylePr></w:style>
</w:styles>
