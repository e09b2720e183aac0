import {runInNewContext} from 'node:vm';
import {InputError} from '../../base/input-error.js';
import {limits} from '../../base/limits.js';

/** A shell wildcard as the source of a regular expression. */
function wildcardSource(wildcard: string): string {
	return wildcard.replaceAll(/\*+|\?|\[(!?)(.[^\]]*)]|[$()+.[\\\]^{|}]/gs, (token, negation?: string, members?: string) => {
		if (members !== undefined) {
			return `[${negation ? '^' : ''}${members.replaceAll(/[\\\]^]/g, String.raw`\$&`)}]`;
		}

		if (token.startsWith('*')) {
			return '.*';
		}

		return token === '?' ? '.' : `\\${token}`;
	});
}

function compile(pattern: string): RegExp {
	const [, ignoresCase, body] = /^~(\(\?i\))?(.*)$/s.exec(pattern) ?? [];
	const source = body?.replaceAll('(?P<', '(?<').replaceAll(String.raw`\Z`, '$').replaceAll(String.raw`\A`, '^') ?? `${wildcardSource(pattern)}$`;
	try {
		return new RegExp(`^(?:${source})`, ignoresCase ? 'is' : 's');
	} catch {
		throw new InputError(`${pattern} is not a valid host pattern.`);
	}
}

/** The items whose names fit a wildcard, or from their start a `~` regular expression. */
export function namesMatching<Item>(pattern: string, items: readonly Item[], nameOf: (item: Item) => string): Item[] {
	const expression = compile(pattern);
	const search = () => items.filter(item => expression.test(nameOf(item)));
	try {
		// Only a script's timeout can stop a regular expression that backtracks without end.
		return runInNewContext('search()', {search}, {timeout: limits.regexMilliseconds}) as Item[];
	} catch {
		throw new InputError(`The host pattern ${pattern} takes more than ${limits.regexMilliseconds} ms to match.`);
	}
}
