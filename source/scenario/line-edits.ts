import {InputError} from '../base/input-error.js';
import {didYouMean} from '../base/suggest.js';

const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

/**
 * Replaces whole lines. They are matched without their indentation, and the new ones take that of
 * the first.
 */
export function replaceLines(name: string, text: string, old: string, replacement: string): string {
	const lines = text.split('\n');
	const bare = lines.map(line => line.trim());
	const wanted = linesOf(old).map(line => line.trim());
	const starts = [...bare.keys()].filter(start =>
		wanted.every((line, offset) => bare[start + offset] === line),
	);
	if (starts.length === 0) {
		const absent = wanted.find(line => !bare.includes(line));
		throw absent === undefined
			? new InputError(`${name} does not have these lines in this order.`)
			: new InputError(`${name} has no line "${absent}".`, {
					hint: didYouMean(absent, bare) ?? 'Give whole lines.',
				});
	}

	if (starts.length > 1) {
		throw new InputError(`${name} has this ${starts.length} times.`, {
			hint: 'Give the line before or after it too.',
		});
	}

	const indent = /^\s*/.exec(lines[starts[0]!]!)![0];
	return lines
		.toSpliced(
			starts[0]!,
			wanted.length,
			...linesOf(replacement).map(line => line && indent + line),
		)
		.join('\n');
}
