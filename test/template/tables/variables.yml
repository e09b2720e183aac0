n: 7
s: web-01.eu.lab
seq: [3, 1, 2, 1]
words: [b, A, a, C]
m: {a: 1, b: {x: 1}, items: 2}
nil: null
half: 0.5
expr: n == 7
same: '{{ n }}'
own: {port: 80, url: 'http://h:{{ own.port }}', bad: '{{ nosuch }}'}
partly: [1, '{{ nosuch }}', '{{ n }}']
broken: {good: 1, bad: '{{ 1 / 0 }}'}
missing: '{{ nosuch }}'
missing_text: 'a{{ nosuch }}'
circle: '{{ circle }}'
ping: '{{ pong }}'
pong: 'x{{ ping }}'
omitted: '{{ omit }}'
with_omit: {a: '{{ omit }}', b: [1, '{{ omit }}']}
uses_item: '{{ x }}'
users:
  - {name: ann, uid: 3, admin: true, team: ops, keys: [a1, a2], home: {dir: /a}}
  - {name: Bob, uid: 1, admin: false, team: dev, keys: []}
  - {name: cy, uid: 2, team: ops, keys: [c1]}
alias: '{{ own }}'
built: '{{ [n, nosuch] }}'
pair: '{{ [(n, 2)] }}'
moment: '{{ "2024-03-01 10:00:00" | to_datetime }}'
selfish: {a: 1, b: '{{ selfish.get("a") }}', c: '{{ (selfish | default({})).a }}', d: '{{ selfish | length }}', e: '{{ "a" in selfish }}'}
long: lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut labore et dolore magna aliqua
