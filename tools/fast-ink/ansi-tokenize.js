// The three functions that Ink's output buffer calls. The library works out styles for every character; these ask it once a run.
import * as library from '@alcalzone/ansi-tokenize';
import {isNarrow} from './string-width.js';

// eslint-disable-next-line no-control-regex -- It matches colour codes.
const resettingCode = /(\u001B\[0[\d;]*m)/;
const unstyled = [];
const stylesByCode = new Map();
const transitions = new Map();

function cached(cache, key, make) {
	if (!cache.has(key)) {
		cache.set(key, make());
	}

	return cache.get(key);
}

const stylesOf = code => cached(stylesByCode, code, () => library.styledCharsFromTokens(library.tokenize(`${code} `))[0].styles);

/** Odd pieces are codes that start from a reset, so each decides the style of the next piece alone. */
export const tokenize = line => line.split(resettingCode);

export function styledCharsFromTokens(pieces) {
	if (pieces.some((piece, index) => index % 2 === 0 && piece.includes('\u001B'))) {
		return library.styledCharsFromTokens(library.tokenize(pieces.join('')));
	}

	const characters = [];
	for (let index = 0; index < pieces.length; index += 2) {
		const text = pieces[index];
		const styles = index === 0 ? unstyled : stylesOf(pieces[index - 1]);
		for (const value of isNarrow(text) ? text : library.tokenize(text).map(token => token.value)) {
			characters.push({value, styles});
		}
	}

	return characters;
}

function transition(from, to) {
	const key = `${from.map(({code}) => code)}>${to.map(({code}) => code)}`;
	return cached(transitions, key, () => library.ansiCodesToString(library.diffAnsiCodes(from, to)));
}

export function styledCharsToString(characters) {
	let text = '';
	let current = unstyled;
	for (const {value, styles} of characters) {
		if (styles !== current && styles.length + current.length > 0) {
			text += transition(current, styles);
			current = styles;
		}

		text += value;
	}

	return text + transition(current, unstyled);
}
