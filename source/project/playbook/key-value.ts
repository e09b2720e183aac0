import type {Position} from '../../base/position.js';
import {parseError} from './nodes.js';

type Word = {readonly text: string; readonly gap: string};

const closers = new Map([
	['{{', '}}'],
	['{%', '%}'],
	['{#', '#}'],
]);

/**
 * Splits at blanks that are outside quotes and Jinja markers. `gap` is the blank space before a
 * word.
 */
function splitWords(text: string, at?: Position): Word[] {
	const words: Word[] = [];
	const open: string[] = [];
	let quote = '';
	let start = 0;
	let previousEnd = 0;
	const endWord = (end: number) => {
		if (end > start) {
			words.push({text: text.slice(start, end), gap: text.slice(previousEnd, start)});
			previousEnd = end;
		}

		start = end + 1;
	};

	for (const {0: mark, index} of text.matchAll(/[ \n]|(?<!\\)["']|{[{%#]|[}%#]}/g)) {
		if (mark === '"' || mark === "'") {
			quote = quote === mark ? '' : quote || mark;
		} else if (closers.has(mark)) {
			open.push(closers.get(mark)!);
		} else if (mark.length === 2) {
			open.splice(open.includes(mark) ? open.lastIndexOf(mark) : open.length, 1);
		} else if (!quote && open.length === 0) {
			endWord(index);
		}
	}

	if (quote || open.length > 0) {
		throw parseError(
			`These arguments lack a closing ${quote || open.at(-1)}.`,
			at,
			'Balance the quotes and Jinja markers, or write the arguments as a mapping.',
		);
	}

	endWord(text.length);
	// A lone backslash continues the line.
	return words.flatMap((word, index) =>
		word.text === '\\'
			? []
			: [words[index - 1]?.text === '\\' ? {text: word.text, gap: ' '} : word],
	);
}

const escapes: Readonly<Record<string, string>> = {
	a: '\u0007',
	b: '\b',
	f: '\f',
	n: '\n',
	r: '\r',
	t: '\t',
	v: '\v',
};

function decodeEscapes(text: string): string {
	return text.replaceAll(
		/\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|[\\'"abfnrtv])/g,
		escape =>
			escape.length > 2
				? String.fromCodePoint(Number.parseInt(escape.slice(2), 16))
				: (escapes[escape[1]!] ?? escape[1]!),
	);
}

const unquote = (text: string) => (/^(["']).*(?<!\\)\1$/s.test(text) ? text.slice(1, -1) : text);

/** Among free-form text, only these are options. */
const commandOptions = new Set([
	'creates',
	'removes',
	'chdir',
	'executable',
	'warn',
	'stdin',
	'stdin_add_newline',
	'strip_empty_ends',
]);

/** Reads `name=value name="two words"`. Whatever is no such pair ends up under `_raw_params`. */
export function parseKeyValues(
	text: string,
	{isFreeForm = false, at}: {isFreeForm?: boolean; at?: Position} = {},
): Map<string, string> {
	const pairs = new Map<string, string>();
	let rest = '';
	for (const word of splitWords(text, at)) {
		const decoded = decodeEscapes(word.text);
		const divider = decoded.search(/(?<=[^\\])=/);
		const name = decoded.slice(0, divider).trim();
		if (divider > 0 && (!isFreeForm || commandOptions.has(name))) {
			pairs.set(name, unquote(decoded.slice(divider + 1).trim()));
		} else {
			rest +=
				(rest ? word.gap : '') +
				(divider > 0 ? word.text : word.text.replaceAll(String.raw`\=`, '='));
		}
	}

	if (rest) {
		pairs.set('_raw_params', rest + (/\n+$/.exec(text.slice(text.trimEnd().length))?.[0] ?? ''));
	}

	return pairs;
}
