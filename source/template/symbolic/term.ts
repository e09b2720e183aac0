import type {Datum} from '../datum.js';

/** What is known of a value before anything is guessed about it. */
export type LeafShape = {
	/** It is defined, even though it is a key of a result. */
	readonly isAlwaysThere?: boolean;
	readonly isUsuallyThere?: boolean;
	readonly isText?: boolean;
	/** All the values that it can have. */
	readonly values?: readonly Datum[];
	/** The values that it has when all is well. */
	readonly healthyValues?: readonly Datum[];
};

/** Where a family of unknowns comes from: one run of a module, or one gathering of facts. */
export type Source = {
	/** `path` is the keys that lead to the value, with dots between them. */
	shapeOf(path: string): LeafShape | undefined;
	/** Gives the value at a top-level key an identity that it shares with other sources. */
	sharedIdOf?(key: string): string | undefined;
};

/** The owner of what is the same for every host, such as an environment variable. */
export const controller = '*';

/** One value that only a real run could know. Leaves with the same `id` and `owner` are one. */
export type LeafDetails = LeafShape & {
	readonly id: string;
	/** A host's name or `controller`. With none, it belongs to the host whose variable holds it. */
	readonly owner?: string;
	/** The word by which a playbook refers to it: a registered variable, a fact, and so on. */
	readonly name?: string;
	readonly source?: Source;
	/** The keys that lead to it from its source. One that was computed has no path. */
	readonly path?: ReadonlyArray<string | number>;
	readonly mayBeAbsent?: boolean;
	/** It is, or was computed from, the result of a module that failed. */
	readonly isFromFailure?: boolean;
	readonly environment?: 'plain' | 'with default';
};

/** Terms with equal keys have equal values. `size` counts the nodes. */
type Measured = {readonly key: string; readonly size: number};

/** `identity` is its owner and its id together. */
export type Leaf = Measured & LeafDetails & {readonly kind: 'leaf'; readonly identity: string};
export type Constant = Measured & {readonly kind: 'constant'; readonly value: Datum};

/** An operator, filter, test or method. `label` tells apart two that have the same name. */
export type Operator = {
	readonly name: string;
	readonly label?: string;
	readonly apply: (...values: Datum[]) => Datum;
};

export type OperationTerm = Measured & {
	readonly kind: 'application';
	readonly operator: Operator;
	readonly operands: readonly Term[];
};

/** One of two values. A missing branch stands for the test's own value, as in `and` and `or`. */
export type ChoiceTerm = Measured & {
	readonly kind: 'choice';
	readonly test: Term;
	readonly whenTrue: Term | undefined;
	readonly whenFalse: Term | undefined;
};

/** How an unknown value is computed from leaves. It is what lets two guesses agree. */
export type Term = Leaf | Constant | OperationTerm | ChoiceTerm;

/** The fields are listed, since spreading objects of so many shapes is many times slower. */
export const leafTerm = (details: LeafDetails): Leaf & Record<keyof LeafDetails, unknown> => ({
	id: details.id,
	owner: details.owner,
	name: details.name,
	source: details.source,
	path: details.path,
	mayBeAbsent: details.mayBeAbsent,
	isFromFailure: details.isFromFailure,
	environment: details.environment,
	isAlwaysThere: details.isAlwaysThere,
	isUsuallyThere: details.isUsuallyThere,
	isText: details.isText,
	values: details.values,
	healthyValues: details.healthyValues,
	kind: 'leaf',
	key: `${details.id}@${details.owner ?? ''}${details.environment === 'with default' ? '|d' : ''}`,
	identity: `${details.owner ?? ''}\0${details.id}`,
	size: 1,
});

export function operationTerm(operator: Operator, operands: readonly Term[]): OperationTerm {
	let key = `${operator.label ?? operator.name}(`;
	let size = 1;
	for (const operand of operands) {
		key += `${operand.key},`;
		size += operand.size;
	}

	return {kind: 'application', operator, operands, key: `${key})`, size};
}

export const choice = (test: Term, whenTrue?: Term, whenFalse?: Term): ChoiceTerm => ({
	kind: 'choice',
	test,
	whenTrue,
	whenFalse,
	key: `(${test.key}?${whenTrue?.key ?? ''}:${whenFalse?.key ?? ''})`,
	size: 1 + test.size + (whenTrue?.size ?? 0) + (whenFalse?.size ?? 0),
});

export const branchesOf = ({whenTrue, whenFalse}: ChoiceTerm): Term[] =>
	[whenTrue, whenFalse].filter(branch => branch !== undefined);

export function partsOf(term: Term): readonly Term[] {
	if (term.kind === 'choice') {
		return [term.test, ...branchesOf(term)];
	}

	return term.kind === 'application' ? term.operands : [];
}

export function leavesOf(term: Term, leaves: Leaf[] = []): Leaf[] {
	if (term.kind === 'leaf') {
		leaves.push(term);
	}

	for (const part of partsOf(term)) {
		leavesOf(part, leaves);
	}

	return leaves;
}

/** The same term with each of its direct parts replaced. */
export function mapParts(term: Term, change: (part: Term) => Term): Term {
	if (term.kind === 'choice') {
		const {test, whenTrue, whenFalse} = term;
		return choice(change(test), whenTrue && change(whenTrue), whenFalse && change(whenFalse));
	}

	return term.kind === 'application'
		? operationTerm(
				term.operator,
				term.operands.map(operand => change(operand)),
			)
		: term;
}

/** Hands the leaves of one owner to another. */
export function changeOwner(term: Term, from: string | undefined, to: string | undefined): Term {
	if (term.kind === 'leaf') {
		return term.owner === from ? leafTerm({...term, owner: to}) : term;
	}

	return mapParts(term, part => changeOwner(part, from, to));
}

export const readsFailure = (term: Term): boolean =>
	leavesOf(term).some(leaf => leaf.isFromFailure);
