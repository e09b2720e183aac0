import {LimitError, limits} from '../../base/limits.js';
import {withTimeLimit} from '../../base/platform.js';
import {allowLength, spend} from '../budget.js';
import {fail} from '../datum.js';
import {translatePattern} from './regex-syntax.js';

export type PatternOptions = {
	readonly ignoreCase?: boolean;
	readonly multiline?: boolean;
	readonly anchor?: 'start' | 'both';
};

export type Pattern = {
	search(text: string): RegExpExecArray | undefined;
	searchAll(text: string): RegExpExecArray[];
};

/** A search that cannot take more steps than this runs unwatched. */
const harmlessCost = 2e7;

/** Stops a search that runs away. */
function watched<Result>(search: () => Result): Result {
	const start = performance.now();
	const finished = withTimeLimit(limits.regexMilliseconds, search);
	spendTime(performance.now() - start);
	if (!finished) {
		throw new LimitError(`A regular expression took more than ${limits.regexMilliseconds} ms.`);
	}

	return finished.result;
}

/** Many slow searches count as one long one. The watch itself takes a moment, which is free. */
function spendTime(milliseconds: number): void {
	spend(milliseconds > 5 ? milliseconds * 2000 : 20);
}

function allMatches(text: string, expression: RegExp): RegExpExecArray[] {
	const matches = [];
	expression.lastIndex = 0;
	for (const match of text.matchAll(expression)) {
		allowLength(matches.push(match));
	}

	spend(matches.length);
	return matches;
}

function build(
	written: string,
	{ignoreCase = false, multiline = false, anchor}: PatternOptions,
): Pattern {
	const [prefix = '', flags = ''] = /^\(\?([aimsux]+)\)/.exec(written) ?? [];
	const {source, cost} = translatePattern(written.slice(prefix.length), {
		multiline: multiline || flags.includes('m'),
		dotAll: flags.includes('s'),
		verbose: flags.includes('x'),
		ascii: flags.includes('a'),
	});
	let expression: RegExp;
	try {
		expression = new RegExp(
			source,
			`u${anchor ? 'y' : 'g'}${ignoreCase || flags.includes('i') ? 'i' : ''}`,
		);
		expression = anchor === 'both' ? new RegExp(`(?:${source})$`, expression.flags) : expression;
	} catch (error) {
		fail(`Invalid regular expression '${written}': ${(error as Error).message.split(': ').at(-1)}`);
	}

	function guarded<Result>(text: string, search: () => Result): Result {
		spend(1 + text.length / 16);
		return cost(text.length) <= harmlessCost ? search() : watched(search);
	}

	return {
		search: text =>
			guarded(text, () => {
				expression.lastIndex = 0;
				return expression.exec(text) ?? undefined;
			}),
		searchAll: text => guarded(text, () => allMatches(text, expression)),
	};
}

const patterns = new Map<string, Pattern>();

/** A regular expression in Python's syntax, held to the time limit. */
export function compilePattern(written: string, options: PatternOptions = {}): Pattern {
	const flags = (options.ignoreCase ? 'i' : '') + (options.multiline ? 'm' : '');
	const key = `${flags}${options.anchor ?? ''} ${written}`;
	let pattern = patterns.get(key);
	if (!pattern) {
		spend(50 + written.length);
		pattern = build(written, options);
		// Patterns made for each host would pile up.
		if (patterns.size >= 1000) {
			patterns.clear();
		}

		patterns.set(key, pattern);
	}

	return pattern;
}

export const escapePattern = (text: string): string =>
	text.replaceAll(/[()[\]{}?*+\-|^$\\.&~# \t\n\r\v\f]/g, String.raw`\$&`);

export function globSource(glob: string): string {
	const wildcards = new Map([
		['*', '.*'],
		['?', '.'],
	]);
	const translate = (piece: string) =>
		wildcards.get(piece) ?? (piece.length > 1 ? piece.replace('[!', '[^') : escapePattern(piece));
	return `^${glob.replaceAll(/\[[^\]]+]|[^]/g, piece => translate(piece))}\\Z`;
}
