import {InputError} from '../../base/input-error.js';
import type {Host} from '../project.js';
import {parseAddress} from './addresses.js';
import {namesMatching} from './name-matching.js';
import type {Selections} from './group-members.js';

/**
 * The terms of a pattern. Commas divide them; without any, blanks and the colons outside brackets
 * and addresses do.
 */
export function splitPattern(pattern: string): string[] {
	if (pattern.includes(',')) {
		return pattern
			.split(',')
			.map(term => term.trim())
			.filter(Boolean);
	}

	return parseAddress(pattern) ? [pattern] : (pattern.match(/(?:[^\s:[\]]|\[[^[\]]*])+/g) ?? []);
}

/** `web[0]`, `web[-1]`, `web[1:3]` (both ends count) and `web[2:]`. */
export function splitSubscript(term: string): {name: string; first?: number; last?: number} {
	const [, name, only, first, last] =
		(term.startsWith('~') ? undefined : /^(.+)\[(?:(-?\d+)|(\d+)[:-](\d*))]$/.exec(term)) ?? [];
	if (name === undefined) {
		return {name: term};
	}

	// An end of 0 is taken for no range at all.
	return only === undefined
		? {name, first: Number(first), last: last ? Number(last) || undefined : Infinity}
		: {name, first: Number(only)};
}

function matchName(name: string, selections: Selections): readonly Host[] {
	const isWild = /^~|[*?[]/.test(name);
	const groups = isWild
		? namesMatching(name, [...selections.roster.tree.groups.keys()], group => group)
		: [name];
	const groupHosts = groups
		.map(group => selections.hostsOf(group))
		.filter(hosts => hosts !== undefined);
	if (isWild) {
		return [
			...groupHosts.flat(),
			...namesMatching(name, selections.roster.hosts, host => host.name),
		];
	}

	const host = selections.roster.named(name) ?? selections.roster.localhost(name);
	// A host is hidden by a group of its name, unless that name holds a dot.
	return host && (!groupHosts[0] || name.includes('.'))
		? [...groupHosts.flat(), host]
		: (groupHosts[0] ?? []);
}

function matchTerm(term: string, selections: Selections): readonly Host[] {
	const {name, first, last} = splitSubscript(term);
	const hosts = matchName(name, selections);
	if (first === undefined || hosts.length === 0) {
		return hosts;
	}

	if (last !== undefined) {
		return hosts.slice(first, last + 1);
	}

	const host = hosts.at(first);
	if (!host) {
		throw new InputError(`No host matches ${term}: ${name} has only ${hosts.length}.`, {
			hint: 'Subscripts count from 0.',
		});
	}

	return [host];
}

/**
 * The plain terms are joined in order; then `&` terms narrow the result and `!` terms take from it,
 * wherever they stand.
 */
export function matchTerms(terms: readonly string[], selections: Selections): readonly Host[] {
	const distinct = [...new Set(terms)];
	const plain = distinct.filter(term => !/^[&!]/.test(term));
	const parts = (plain.length > 0 || terms.length === 0 ? plain : ['all']).map(term => {
		const host = selections.roster.named(term);
		return host ? [host] : matchTerm(term, selections);
	});
	const isOneGroup = parts.length === 1 && parts[0] === selections.hostsOf(plain[0] ?? 'all');
	let hosts = isOneGroup ? parts[0]! : [...new Set(parts.flat())];
	const marked = (sign: string) =>
		distinct
			.filter(term => term.startsWith(sign))
			.map(term => matchTerm(term.slice(1), selections));
	for (const named of marked('&').map(hosts => new Set(hosts))) {
		hosts = hosts.filter(host => named.has(host));
	}

	const excluded = new Set(marked('!').flat());
	return excluded.size > 0 ? hosts.filter(host => !excluded.has(host)) : hosts;
}
