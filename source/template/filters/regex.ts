import {allowText, joinText} from '../budget.js';
import {type Datum, type Items, type Keywords, fail, tuple} from '../datum.js';
import {type PatternOptions, compilePattern, escapePattern} from '../python/regex.js';
import {textOf} from '../python/text.js';
import {asInteger, asString, isTruthy} from '../python/types.js';
import {type Builtins, define} from '../signature.js';

const patternOf = (
	pattern: Datum,
	ignoreCase: Datum = false,
	multiline: Datum = false,
	anchor?: PatternOptions['anchor'],
) =>
	compilePattern(asString(pattern), {
		ignoreCase: isTruthy(ignoreCase),
		multiline: isTruthy(multiline),
		anchor,
	});

function groupOf(match: RegExpExecArray, name: string): string | undefined {
	const isNumbered = /^\d+$/.test(name);
	if (isNumbered ? Number(name) >= match.length : !Object.hasOwn(match.groups ?? {}, name)) {
		fail(`Invalid group reference '${name}'`);
	}

	return isNumbered ? match[Number(name)] : match.groups![name];
}

const controlEscapes = new Map(
	[...'abfnrtv\\'].map((letter, index) => [letter, '\u0007\b\f\n\r\t\v\\'[index]!]),
);

function expand(replacement: string, match: RegExpExecArray): string {
	return joinText(
		replacement.split(/(\\(?:g<\w+>|[1-9]\d?|[^]))/).map((piece, index) => {
			if (index % 2 === 0) {
				return piece;
			}

			const group = /^\\(?:g<)?(\w+)/.exec(piece)?.[1];
			if (group && /^\\(?:g<|[1-9])/.test(piece)) {
				return groupOf(match, group) ?? '';
			}

			return (
				controlEscapes.get(piece[1]!) ??
				(/[a-z]/i.test(piece) ? fail(`Bad escape ${piece}`) : piece.replace(String.raw`\0`, '\0'))
			);
		}),
	);
}

function regexReplace(
	value: Datum,
	pattern: Datum = '',
	replacement: Datum = '',
	...[ignoreCase, multiline, count = 0, mandatoryCount = 0]: Datum[]
): string {
	const text = textOf(value);
	const matches = patternOf(pattern, ignoreCase, multiline)
		.searchAll(text)
		.slice(0, asInteger(count) || undefined);
	if (isTruthy(mandatoryCount) && matches.length !== asInteger(mandatoryCount)) {
		fail(
			`'${textOf(pattern)}' should match ${textOf(mandatoryCount)} times, ` +
				`but matches ${matches.length} times`,
		);
	}

	let end = 0;
	let length = 0;
	const pieces = [];
	for (const match of matches) {
		pieces.push(text.slice(end, match.index), expand(asString(replacement), match));
		end = match.index + match[0].length;
		length += pieces.at(-1)!.length;
		allowText(length, 0);
	}

	return pieces.join('') + text.slice(end);
}

function regexSearch(value: Datum, pattern: Datum, references: Items, options: Keywords): Datum {
	const names = references.map(
		reference =>
			/^\\(?:g<(\S+)>|(\d+))/.exec(asString(reference))?.slice(1).join('') ??
			fail('Unknown argument to regex_search'),
	);
	const match = patternOf(pattern, options.get('ignorecase'), options.get('multiline')).search(
		textOf(value),
	);
	if (!match) {
		return null;
	}

	return names.length === 0 ? match[0] : names.map(name => groupOf(match, name) ?? null);
}

function regexFindAll(value: Datum, pattern: Datum, multiline?: Datum, ignoreCase?: Datum): Items {
	return patternOf(pattern, ignoreCase, multiline)
		.searchAll(textOf(value))
		.map(([whole, ...groups]) => {
			const texts = groups.map((group: string | undefined) => group ?? '');
			return texts.length > 1 ? tuple(texts) : (texts[0] ?? whole);
		});
}

export const regexFilters: Builtins = {
	regex_replace: define(
		'pattern? replacement? ignorecase? multiline? count? mandatory_count?',
		regexReplace,
	),
	regex_search: define('regex * **', regexSearch),
	regex_findall: define('regex multiline? ignorecase?', regexFindAll),
	regex_escape: define('re_type?', (value: Datum, type: Datum = 'python') => {
		if (type === 'posix_basic') {
			return textOf(value).replaceAll(/[\].[^$*\\]/g, String.raw`\$&`);
		}

		return type === 'python'
			? escapePattern(textOf(value))
			: fail(`Regex type '${textOf(type)}' is not supported`);
	}),
};

const anchors = new Map<Datum, PatternOptions['anchor']>([
	['search', undefined],
	['match', 'start'],
	['fullmatch', 'both'],
]);

function matches(
	value: Datum,
	pattern: Datum = '',
	...[ignoreCase, multiline, type = 'search']: Datum[]
): boolean {
	const anchor = anchors.has(type)
		? anchors.get(type)
		: fail(`Invalid match_type '${textOf(type)}'`);
	return patternOf(pattern, ignoreCase, multiline, anchor).search(textOf(value)) !== undefined;
}

export const regexTests: Builtins = {
	regex: define('pattern? ignorecase? multiline? match_type?', matches),
	search: define('pattern? ignorecase? multiline?', matches),
	match: define(
		'pattern? ignorecase? multiline?',
		(value: Datum, pattern?: Datum, ignoreCase: Datum = false, multiline: Datum = false) =>
			matches(value, pattern, ignoreCase, multiline, 'match'),
	),
};
