import {parseError} from '../playbook/nodes.js';

const pieces = /[ \t]+|#.*|'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^ \t#'"\\]+|./gs;

/**
 * Splits a host's line as a POSIX shell would, except that "#" starts a comment even inside a word.
 */
export function shellWords(line: string): string[] {
	if (!/["#'\\]/.test(line)) {
		return line.split(/[ \t]+/);
	}

	const words: string[] = [];
	let word: string | undefined;
	for (const piece of [...(line.match(pieces) ?? []), ' ']) {
		if (/^[ \t#]/.test(piece)) {
			if (word !== undefined) {
				words.push(word);
			}

			word = undefined;
		} else {
			word = (word ?? '') + unquote(piece);
		}
	}

	return words;
}

function unquote(piece: string): string {
	if (/^["'\\]$/.test(piece)) {
		throw parseError(
			piece === '\\' ? 'This line ends in a backslash.' : `This line lacks a closing ${piece}.`,
			undefined,
			'A host and its variables go on one line.',
		);
	}

	if (piece.startsWith('"')) {
		return piece.slice(1, -1).replaceAll(/\\(["\\])/g, '$1');
	}

	return piece.startsWith("'") ? piece.slice(1, -1) : piece.replace(/^\\/, '');
}
