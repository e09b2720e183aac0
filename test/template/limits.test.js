import {expect, test} from 'vitest';
import {LimitError} from '../../source/base/limits.js';
import {textValue} from '../../source/template/convert.js';
import {render} from '../../source/template/render.js';
import {TemplateError} from '../../source/template/values.js';
import {scopeOf} from './scope.js';

const doubling = Array.from({length: 60}, (_, index) => [
	`v${index}`,
	textValue(`{{ v${index + 1} }}{{ v${index + 1} }}`),
]);
const scope = scopeOf({...Object.fromEntries(doubling), v60: ''});

test.each([
	['{{ "a" * 10 ** 9 }}', /string of more than/],
	['{{ "a" | center(10 ** 9) }}', /string of more than/],
	['{{ "%999999999d" % 1 }}', /string of more than/],
	['{{ ("a" * 10 ** 5) | replace("a", "b" * 10 ** 5) }}', /string of more than/],
	['{{ ("a" * 10 ** 5) | regex_replace("a", "b" * 10 ** 5) }}', /string of more than/],
	['{{ (["a" * 10 ** 6] * 10 ** 5) | join }}', /string of more than/],
	['{{ (["a" * 10 ** 6] * 10 ** 5) | to_json }}', /string of more than|operations/],
	['{{ (["a" * 10 ** 6] * 10 ** 5) | string }}', /string of more than|operations/],
	['{% for i in range(1000) %}{{ "a" * 10 ** 5 }}{% endfor %}', /string of more than/],
	['{{ range(10 ** 12) | list }}', /list of more than/],
	['{{ [1] * 10 ** 9 }}', /list of more than/],
	['{{ range(1000) | product(range(1000)) }}', /list of more than/],
	['{{ range(20) | permutations }}', /list of more than|operations/],
	['{{ q("sequence", "1-999999999") }}', /list of more than/],
	['{{ 9 ** (9 ** 9) }}', /digits/],
	['{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}', /operations/],
	['{{ v0 }}', /operations/],
	['{{ ("a" * 50 ~ "!") is match("(a+)+$") }}', /regular expression took/],
	[`{{ ${'('.repeat(500)}1${')'.repeat(500)} }}`, /nested more than/],
	[`{{ 1${' + 1'.repeat(50_000)} }}`, /nested/],
	['{{ ("[" * 9999) | from_json }}', /nested more than/],
])(
	'refuses case %#',
	(source, message) => {
		let refusal;
		try {
			render(textValue(source), scope);
		} catch (error) {
			refusal = error;
		}

		expect(refusal).toBeInstanceOf(message.source.includes('nested') ? TemplateError : LimitError);
		expect(refusal.message).toMatch(message);
	},
	30_000,
);

test.each([
	'{{ "".constructor.constructor("return process")() }}',
	'{{ [].constructor }}',
	'{{ range.call }}',
	'{{ range.constructor }}',
	'{{ {}.__proto__ }}',
	'{{ namespace().members }}',
	'{{ "" | attr("constructor") }}',
	'{{ "{0.constructor}".format("") }}',
	'{{ [1] | map("constructor") }}',
	'{{ lookup("constructor") }}',
	'{{ 1 is toString }}',
])('%s finds nothing of JavaScript', source => {
	expect(() => render(textValue(source), scope)).toThrow(/has no attribute|No \w+ named/);
});
