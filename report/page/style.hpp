// The look of a report: on a light or dark screen, on a phone and on paper.
#pragma once

namespace ostro::report {

/// The colours of lines are those of Okabe and Ito 2008, which readers of any colour vision can tell apart.
inline constexpr const char* style_sheet = R"css(
:root{color-scheme:light dark;--page:#fff;--panel:#f5f7f9;--text:#18212b;--soft:#586573;--rule:#dce1e7;
--good:#13703c;--doubtful:#8a5a00;--bad:#b3261e;--plain:#586573;
--c0:#0072b2;--c1:#d55e00;--c2:#009e73;--c3:#cc79a7;--c4:#e69f00;--c5:#56b4e9;--c6:#6b4fbb;--c7:#777}
@media screen and (prefers-color-scheme:dark){
:root{--page:#13171c;--panel:#1c222a;--text:#e4e8ed;--soft:#9ba7b4;--rule:#303945;
--good:#62cf8f;--doubtful:#e8b84f;--bad:#ff8c82;--plain:#9ba7b4;
--c0:#56b4e9;--c1:#f08a3c;--c2:#2cc79b;--c4:#f0e442;--c5:#4a82e0;--c6:#a991ee;--c7:#aaa}}
*{box-sizing:border-box}
body{max-width:66rem;margin:0 auto;padding:2.5rem clamp(1rem,4vw,2rem);background:var(--page);color:var(--text);
font:15px/1.5 system-ui,"Segoe UI",Roboto,"Helvetica Neue",Arial,sans-serif;overflow-wrap:break-word}
h1{margin:0;font-size:2rem;line-height:1.2}
h2{margin:2.6rem 0 1rem;padding-bottom:.35rem;border-bottom:1px solid var(--rule);font-size:1.25rem}
h3{margin:1.2rem 0 .4rem;font-size:1rem}
a{color:var(--c0)}
.kind{margin:0 0 .2rem;color:var(--soft);font-size:.8rem;letter-spacing:.08em;text-transform:uppercase}
.lead{margin:.4rem 0;color:var(--soft);font-size:1.08rem;white-space:pre-line}
.remark,footer,small{color:var(--soft);font-size:.85rem}
footer{margin-top:3rem;padding-top:.8rem;border-top:1px solid var(--rule)}
.badge{display:inline-block;padding:0 .6em;border:1px solid;border-radius:1em;font-size:.82rem;white-space:nowrap}
.good{color:var(--good)}.doubtful{color:var(--doubtful)}.bad{color:var(--bad)}.plain{color:var(--plain)}
.notice{margin:.6rem 0;padding:.6rem .9rem;border-left:4px solid var(--doubtful);background:var(--panel);
white-space:pre-line}
.notice.severe{border-color:var(--bad)}
.tiles,.charts,.facts,.pictures{display:grid;gap:1rem 1.6rem}
.tiles{grid-template-columns:repeat(auto-fit,minmax(min(12rem,100%),1fr));gap:.7rem;margin:1.4rem 0}
.tiles>div{display:flex;flex-direction:column;padding:.7rem .9rem;border-radius:6px;background:var(--panel)}
.tiles small{margin-top:auto}
.tiles span{font-size:.88rem}.tiles b{font-size:1.25rem;font-weight:600}
.charts,.facts{grid-template-columns:repeat(auto-fill,minmax(min(21rem,100%),1fr))}
.pictures{grid-template-columns:repeat(auto-fill,minmax(min(24rem,100%),1fr))}
.tiles>*,.charts>*,.facts>*,.pictures>*{min-width:0}
.wide{grid-column:1/-1}
figure{margin:0}
figure h3{margin:.2rem 0 0}
figure p{margin:.1rem 0}
img{display:block;max-width:100%;height:auto;margin-bottom:.2rem;border:1px solid var(--rule);border-radius:6px}
.moving{display:none}
@media screen and (prefers-reduced-motion:no-preference){.moving{display:block}.last{display:none}}
.scroll{overflow-x:auto}
table{width:100%;border-collapse:collapse;font-size:.9rem;font-variant-numeric:tabular-nums}
th,td{padding:.3rem .9rem .3rem 0;border-bottom:1px solid var(--rule);text-align:left;vertical-align:baseline}
th{color:var(--soft);font-weight:600;vertical-align:bottom}
td>b{display:block;margin-top:.5rem}
.n{text-align:right}td.n{white-space:nowrap}
dl{display:grid;grid-template-columns:minmax(0,1fr) minmax(0,1.8fr);gap:.15rem 1rem;margin:0;font-size:.9rem}
dt{color:var(--soft)}dd{margin:0}
details{margin:1rem 0}summary{cursor:pointer;color:var(--c0)}
pre{padding:.8rem;border-radius:6px;background:var(--panel);font-size:.8rem;white-space:pre-wrap}
figure>svg{display:block;width:100%;height:auto;font-size:12.5px}
svg text{fill:var(--soft);text-anchor:middle}svg .end{text-anchor:end}
.grid{stroke:var(--rule);fill:none}.axis{stroke:var(--soft);fill:none}
.line,.dashed,.bars,.ring{fill:none;stroke:currentColor;stroke-width:1.6;stroke-linejoin:round}
.dashed{stroke-dasharray:5 4;stroke-width:1.2}.bars,.ring{stroke-width:1.2}
.dot{fill:currentColor}.band{fill:currentColor;opacity:.14}
.c0{color:var(--c0)}.c1{color:var(--c1)}.c2{color:var(--c2)}.c3{color:var(--c3)}.c4{color:var(--c4)}
.c5{color:var(--c5)}.c6{color:var(--c6)}.c7{color:var(--c7)}.ink{color:var(--text)}
.legend{min-height:1.3rem;font-size:.82rem}
.legend>span{display:inline-block;max-width:100%;margin-right:.9rem}
.legend svg{display:inline;width:20px;height:10px;margin-right:.3rem}
@media screen and (max-width:30rem){
body{padding-top:1.2rem}h1{font-size:1.6rem}table{font-size:.78rem}th,td{padding-right:.6rem}
.tiles{grid-template-columns:1fr 1fr}.tiles b{font-size:1rem}}
@media print{
body{max-width:none;padding:0;font-size:10pt;print-color-adjust:exact}
h2,h3{break-after:avoid}figure,tr,.tiles,.facts>div,.notice{break-inside:avoid}
.charts,.facts,.pictures{grid-template-columns:1fr 1fr}.tiles{grid-template-columns:repeat(auto-fit,minmax(9rem,1fr))}
img{width:auto;max-height:9cm}.tiles b{font-size:11pt}table,dl{font-size:8.5pt}.scroll{overflow:visible}
details::details-content{content-visibility:visible}.source{display:none}}
)css";

}  // namespace ostro::report
