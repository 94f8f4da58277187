// Graphviz and an XML parser accept the nets, whatever a name or path holds.
//
// REQUIRES: dot, xmllint
// RUN: cp %s 'a "b" &lt;\.cpp'
// RUN: %gbt model 'a "b" &lt;\.cpp' --format dot -o net.dot
// RUN: dot -Tsvg net.dot 2>&1 | FileCheck %s --check-prefix SVG --implicit-check-not Warning
// SVG: >P1: operator&lt;&lt;, a &quot;b&quot; &amp;lt;\.cpp:{{[0-9]+}}:
//
// RUN: %gbt model %s --format pnml -o net.pnml
// RUN: sed 's/ xmlns="[^"]*"//' net.pnml > plain.xml
// RUN: FileCheck %s --check-prefix PNML < net.pnml
// PNML:      <pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">
// PNML-NEXT: <net id="P1" type="http://www.pnml.org/version-2009/grammar/ptnet">
// PNML:      <text>operator&lt;&lt;</text>
// PNML:      <toolspecific tool="gbt" version="1" />
//
// One token a net; each arc joins a place and a transition; ids are unique.
// DEFINE: %{count} = xmllint plain.xml --xpath
// RUN: test "$(%{count} 'count(//place[initialMarking/text=1])')" = 2
// RUN: test "$(%{count} 'count(//arc[@source=//place/@id and @target=//transition/@id or @target=//place/@id and @source=//transition/@id]) = count(//arc)')" = true
// RUN: test -z "$(grep -o ' id="[^"]*"' net.pnml | sort | uniq -d)"
//
// Both formats hold the same net.
// RUN: test "$(%{count} 'count(//arc)')" = "$(grep -c '" -> "' net.dot)"

struct Log {};

bool operator<<(Log, int n) { return n > 0 && n < 9; }

void wait(int n) {
  while (n--) {
  }
}
