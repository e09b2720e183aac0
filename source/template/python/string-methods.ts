import {joinText} from '../budget.js';
import {type Datum, type Items, type Keywords, fail, isItems, kindOf, tuple} from '../datum.js';
import {type Builtins, define} from '../signature.js';
import {braceFormat} from './brace-format.js';
import {pad} from './format-spec.js';
import {sliceOf} from './member.js';
import {
	capitalize,
	center,
	isLower,
	isUpper,
	replace,
	split,
	splitLines,
	strip,
} from './strings.js';
import {asInteger, asString, isTruthy, iterate} from './types.js';

const optionalString = (value: Datum = null) => (value === null ? null : asString(value));
const within = (text: string, start: Datum = null, end: Datum = null) =>
	start === null && end === null ? text : (sliceOf(text, [start, end]) as string);
const matching = (pattern: RegExp) => define('', (text: string) => pattern.test(text));
const title = (text: string) => text.replaceAll(/\p{L}+/gu, word => capitalize(word));
const fillOf = (fill: Datum = ' ') =>
	[...asString(fill)].length === 1
		? (fill as string)
		: fail('The fill must be exactly one character');

const stripper = (sides: 'left' | 'right' | 'both') =>
	define('chars?', (text: string, chars?: Datum) => strip(text, optionalString(chars), sides));
const splitter = (from: 'left' | 'right') =>
	define('sep? maxsplit?', (text: string, separator?: Datum, limit: Datum = -1) =>
		split(text, optionalString(separator), asInteger(limit), from),
	);
const justifier = (align: string) =>
	define('width fillchar?', (text: string, width: Datum, fill?: Datum) =>
		pad(text, asInteger(width), align, fillOf(fill)),
	);

const affixTest = (method: 'startsWith' | 'endsWith') =>
	define('affix start? end?', (text: string, affix: Datum, start?: Datum, end?: Datum) => {
		const choices = isItems(affix) && kindOf(affix) === 'tuple' ? affix : [affix];
		return choices.some(choice => within(text, start, end)[method](asString(choice)));
	});

const finder = (method: 'indexOf' | 'lastIndexOf', mustFind: boolean) =>
	define('sub start? end?', (text: string, wanted: Datum, start?: Datum, end?: Datum) => {
		const index = within(text, start, end)[method](asString(wanted));
		if (index === -1) {
			return mustFind ? fail('Substring not found') : -1;
		}

		return index + text.length - within(text, start).length;
	});

const partitioner = (from: 'left' | 'right') =>
	define('sep', (text: string, separator: Datum) => {
		const [before = '', after] = split(text, asString(separator), 1, from);
		const whole = from === 'left' ? [text, '', ''] : ['', '', text];
		return tuple(after === undefined ? whole : [before, separator, after]);
	});

export const stringMethods: Builtins = {
	lower: define('', (text: string) => text.toLowerCase()),
	casefold: define('', (text: string) => text.toUpperCase().toLowerCase()),
	upper: define('', (text: string) => text.toUpperCase()),
	capitalize: define('', capitalize),
	title: define('', title),
	swapcase: define('', (text: string) =>
		text.replaceAll(/\p{L}/gu, letter =>
			isLower(letter) ? letter.toUpperCase() : letter.toLowerCase(),
		),
	),
	strip: stripper('both'),
	lstrip: stripper('left'),
	rstrip: stripper('right'),
	split: splitter('left'),
	rsplit: splitter('right'),
	splitlines: define('keepends?', (text: string, keepsEnds: Datum = false) =>
		splitLines(text, isTruthy(keepsEnds)),
	),
	partition: partitioner('left'),
	rpartition: partitioner('right'),
	startswith: affixTest('startsWith'),
	endswith: affixTest('endsWith'),
	removeprefix: define('prefix', (text: string, prefix: Datum) =>
		text.startsWith(asString(prefix)) ? text.slice(asString(prefix).length) : text,
	),
	removesuffix: define('suffix', (text: string, suffix: Datum) =>
		text.endsWith(asString(suffix)) ? text.slice(0, text.length - asString(suffix).length) : text,
	),
	find: finder('indexOf', false),
	rfind: finder('lastIndexOf', false),
	index: finder('indexOf', true),
	rindex: finder('lastIndexOf', true),
	count: define(
		'sub start? end?',
		(text: string, wanted: Datum, start?: Datum, end?: Datum) =>
			within(text, start, end).split(asString(wanted)).length + (wanted === '' ? 1 : -1),
	),
	replace: define(
		'old new count?',
		(text: string, old: Datum, replacement: Datum, count: Datum = -1) =>
			replace(text, asString(old), asString(replacement), asInteger(count)),
	),
	join: define('iterable', (text: string, items: Datum) =>
		joinText(
			iterate(items).map(item => asString(item)),
			text,
		),
	),
	format: define('* **', (text: string, positional: Items, named: Keywords) =>
		braceFormat(text, positional, named),
	),
	ljust: justifier('<'),
	rjust: justifier('>'),
	center: define('width fillchar?', (text: string, width: Datum, fill?: Datum) =>
		center(text, asInteger(width), fillOf(fill)),
	),
	zfill: define('width', (text: string, width: Datum) =>
		text.replace(
			/^([+-]?)(.*)$/s,
			(_, sign: string, rest: string) => sign + pad(rest, asInteger(width) - sign.length, '>', '0'),
		),
	),
	// There are no bytes here: text stands in for its own encoding.
	encode: define('encoding? errors?', (text: string) => text),
	decode: define('encoding? errors?', (text: string) => text),
	isdigit: matching(/^\p{Nd}+$/u),
	isdecimal: matching(/^\p{Nd}+$/u),
	isnumeric: matching(/^\p{N}+$/u),
	isalpha: matching(/^\p{L}+$/u),
	isalnum: matching(/^[\p{L}\p{N}]+$/u),
	isspace: matching(/^\s+$/),
	isascii: matching(/^\p{ASCII}*$/u),
	isidentifier: matching(/^[\p{L}_][\p{L}\p{N}_]*$/u),
	islower: define('', isLower),
	isupper: define('', isUpper),
	istitle: define('', (text: string) => text === title(text) && text !== text.toLowerCase()),
};
