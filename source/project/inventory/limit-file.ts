import {InputError} from '../../base/input-error.js';
import type {Reader} from '../files/yaml-reader.js';
import {splitPattern} from './patterns.js';

function termsInFile(name: string, reader: Reader): string[] {
	const location = reader.disk.resolve(name);
	if (reader.disk.kindOf(location) !== 'file') {
		throw new InputError(`Cannot find ${name}, the file of hosts to limit the run to.`);
	}

	const terms = reader
		.text(location)
		.text.split('\n')
		.map(line => line.trim())
		.filter(Boolean);
	if (terms.length === 0) {
		reader.warn({
			message: `${name} is empty, and Ansible takes an empty limit for no limit at all.`,
		});
	}

	return terms.length > 0 ? terms : ['all'];
}

/**
 * The terms of a pattern or a list of them. In a limit, and nowhere else, `@file` stands for the
 * file's lines, a term each.
 */
export const termsOf = (
	pattern: string | readonly string[],
	reader: Reader,
	kind?: 'limit',
): string[] =>
	[pattern]
		.flat()
		.flatMap(part => splitPattern(part))
		.flatMap(term =>
			kind === 'limit' && term.startsWith('@') ? termsInFile(term.slice(1), reader) : [term],
		);
