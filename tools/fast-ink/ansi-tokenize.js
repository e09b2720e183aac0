// The three functions that Ink's output buffer calls. The library works out styles for every character; these do it once for a run of them.
import {cached} from '../../source/base/cached.js';
import {isNarrow} from './string-width.js';

// eslint-disable-next-line unicorn/prefer-module -- The bundler then loads the library, with its Unicode tables, on first use.
const library = () => require('@alcalzone/ansi-tokenize');

/** The codes that ui/text/paint.ts writes. Each starts from a reset, so it alone decides the style of the text after it. */
// eslint-disable-next-line no-control-regex -- It matches colour codes.
const paintedCode = /\u001B\[0((?:;[147]|;[34]8;5;\d+)*)m/;
const endings = {
	1: 22,
	4: 24,
	7: 27,
	38: 39,
	48: 49,
};
const unstyled = [];
const stylesByCode = new Map([['', unstyled]]);
const transitions = new Map();

const stylesOf = codes =>
	cached(stylesByCode, codes, () =>
		codes.match(/[34]8;5;\d+|\d/g).map(code => ({
			code: `\u001B[${code}m`,
			endCode: `\u001B[${endings[Number.parseInt(code, 10)]}m`,
		})),
	);

export const tokenize = line => line;

export function styledCharsFromTokens(line) {
	const pieces = ['', ...line.split(paintedCode)];
	const characters = [];
	for (let index = 0; index < pieces.length; index += 2) {
		const styles = stylesOf(pieces[index]);
		const text = pieces[index + 1];
		if (text.includes('\u001B')) {
			return library().styledCharsFromTokens(library().tokenize(line));
		}

		for (const value of isNarrow(text)
			? text
			: library()
					.tokenize(text)
					.map(token => token.value)) {
			characters.push({value, styles});
		}
	}

	return characters;
}

function transition(from, to) {
	const ended = from
		.filter(old => !to.some(({endCode}) => endCode === old.endCode))
		.map(({endCode}) => endCode);
	const begun = to
		.filter(style => !from.some(({code}) => code === style.code))
		.map(({code}) => code);
	return [...ended.reverse(), ...begun].join('');
}

export function styledCharsToString(characters) {
	let text = '';
	let current = unstyled;
	for (const {value, styles} of characters) {
		// Only the library makes styles of this type, and only it knows how to join them.
		if (styles[0]?.type === 'ansi') {
			return library().styledCharsToString(characters);
		}

		const next = styles.length === 0 ? unstyled : styles;
		if (next !== current) {
			const from = current;
			text += cached(
				cached(transitions, from, () => new Map()),
				next,
				() => transition(from, next),
			);
			current = next;
		}

		text += value;
	}

	return text + transition(current, unstyled);
}
