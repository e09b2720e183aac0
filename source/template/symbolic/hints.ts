import {cached} from '../../base/cached.js';
import {type Datum, isEntries, isItems} from '../datum.js';
import {Float} from '../values.js';
import {hasMember} from './logic.js';
import {type OperationTerm, type Term, leavesOf, partsOf} from './term.js';

/** A constant that a leaf is compared with: as a whole or a part, as a length, or as a key. */
export type ValueHint =
	| {readonly kind: 'text' | 'key'; readonly value: string}
	| {readonly kind: 'number' | 'length'; readonly value: number}
	| {readonly kind: 'whole'; readonly value: Datum};

export const patternOperators = /(?:^|\.)(?:match|regex|search|regex_search)$/;
const lengthOperators = /(?:^|\.)(?:length|count)$/;
const versionOperators = /(?:^|\.)version(?:_compare)?$/;
const mostMembers = 4;

export function hintsFrom(value: Datum): ValueHint[] {
	if (typeof value === 'string') {
		return [{kind: 'text', value}];
	}

	if (typeof value === 'number' || value instanceof Float) {
		return [{kind: 'number', value: typeof value === 'number' ? value : value.value}];
	}

	if (!isItems(value) && !isEntries(value)) {
		return [];
	}

	const members = (isItems(value) ? value : [...value.keys()]).slice(0, mostMembers);
	return [{kind: 'whole', value}, ...members.flatMap(member => hintsFrom(member))];
}

/** Texts that a simple regular expression is likely to match: one for each alternative. */
export const samplesOf = (pattern: string): string[] =>
	pattern
		.replaceAll(/\(\?[a-z]+\)|\(\?:|(?<!\\)[$()^]|\\[AZb]|\.[*?]\??/g, '')
		.replaceAll(String.raw`\d`, '1')
		.replaceAll(String.raw`\s`, ' ')
		.replaceAll(/\\[Sw]|\[\^[^\]]*]/g, 'x')
		.replaceAll(/\[(.)[^\]]*]/g, '$1')
		.replaceAll(/(?<!\\)(?:[*+?]|{[\d,]*})/g, '')
		.split('|')
		.map(sample => sample.replaceAll('\\', ''));

/** What is left of each text for the unknown piece, once the known pieces around it are cut off. */
function withoutKnownPieces({operands}: OperationTerm, hints: readonly ValueHint[]): ValueHint[] {
	const [start, end] = [operands[0]!, operands.at(-1)!].map(piece =>
		piece.kind === 'constant' && typeof piece.value === 'string' ? piece.value : '',
	);
	return hints.flatMap(({kind, value}) =>
		kind === 'text' && value.startsWith(start!) && value.endsWith(end!)
			? hintsFrom(value.slice(start!.length, value.length - end!.length))
			: [],
	);
}

/** The hints for an operation's operands, given those for its result. */
function hintsBelow(term: OperationTerm, above: readonly ValueHint[]): readonly ValueHint[] {
	const {name} = term.operator;
	const constants = term.operands.flatMap(each => (each.kind === 'constant' ? [each.value] : []));
	const [first] = constants;
	if (term.operator === hasMember) {
		return typeof first === 'number'
			? [{kind: 'length', value: first < 0 ? -first : first + 1}]
			: [{kind: 'key', value: first as string}];
	}

	if (name === '~') {
		return withoutKnownPieces(term, above);
	}

	if (lengthOperators.test(name) && constants.length === 0) {
		return above.flatMap(({kind, value}) => (kind === 'number' ? {kind: 'length', value} : []));
	}

	if (typeof first === 'string' && patternOperators.test(name)) {
		return samplesOf(first).flatMap(sample => hintsFrom(sample));
	}

	if (typeof first === 'string' && versionOperators.test(name)) {
		return [first, `${first}.1`, '0.0.0', '9999.0.0'].map(value => ({kind: 'whole', value}));
	}

	if (constants.length === 0 && /^[<>]=?$/.test(name)) {
		return hintsFrom(0);
	}

	return [...constants.flatMap(value => hintsFrom(value)), ...above];
}

/** What each leaf of some terms is compared with, by the leaf's identity. */
export class Hints {
	private readonly own = new Map<string, ValueHint[]>();
	private readonly partners = new Map<string, Set<string>>();

	add(term: Term, above: readonly ValueHint[] = []): void {
		if (term.kind === 'leaf') {
			cached(this.own, term.identity, (): ValueHint[] => []).push(...above);
			return;
		}

		const below = term.kind === 'application' ? hintsBelow(term, above) : above;
		const open = partsOf(term).filter(({kind}) => kind !== 'constant');
		for (const part of open) {
			const isOnlyTested =
				term.kind === 'choice' && part === term.test && term.whenTrue && term.whenFalse;
			this.add(part, isOnlyTested ? [] : below);
		}

		if (term.kind === 'application' && open.length > 1) {
			const identities = leavesOf(term).map(leaf => leaf.identity);
			for (const identity of identities) {
				this.partners.set(identity, new Set([...this.partnersOf(identity), ...identities]));
			}
		}
	}

	of(identity: string): readonly ValueHint[] {
		return this.own.get(identity) ?? [];
	}

	/** The leaves that this one is compared with, and itself if there are any. */
	partnersOf(identity: string): string[] {
		return [...(this.partners.get(identity) ?? [])];
	}
}

export function distinctHints(hints: readonly ValueHint[]): ValueHint[] {
	const seen = new Map<ValueHint['kind'], Set<Datum>>();
	return hints.filter(({kind, value}) => {
		const values = cached(seen, kind, () => new Set<Datum>());
		return !values.has(value) && values.add(value);
	});
}
