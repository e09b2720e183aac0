import {isItems} from '../../template/datum.js';
import {comparisons} from '../../template/python/compare.js';
import {constant} from '../../template/symbolic/constants.js';
import type {Wish} from '../../template/symbolic/decide.js';
import {patternOperators, samplesOf} from '../../template/symbolic/hints.js';
import {asksForPresence, definedness} from '../../template/symbolic/logic.js';
import {
	type Leaf,
	type Term,
	operationTerm,
	leavesOf,
	partsOf,
	readsFailure,
} from '../../template/symbolic/term.js';

// What playbooks look for in a result says which way is the healthy one.

export const wordPattern = (words: string): RegExp =>
	new RegExp(`(?<![a-z])(?:${words.trim().split(/\s+/).join('|')})(?![a-z])`, 'i');

const badWords = wordPattern(String.raw`
	err(?:ors?)? fail\w* fatal exception traceback panic critical crit denied refused timed.?out
	down dead red sick bad broken degraded unhealthy unavailable unreachable inactive offline
	not.?(?:ok|ready|running|healthy|found) crash\w* 5\d\d`);
const goodWords = wordPattern(String.raw`
	ok okay healthy green up alive live ready running active online pass\w* success\w* succeeded
	synced pong imok 200`);

const matchOperators =
	/(?:^|\.)(?:==|eq|equalto|in|contains|startswith|endswith|match|regex|search|regex_search)$/;

/** The tests that a condition is built from with `and`, `or` and `not`. */
export function testsIn(term: Term): Term[] {
	const isFilterOfTest = term.kind === 'application' && term.operator.name === 'bool';
	if (term.kind === 'choice' || isFilterOfTest) {
		const tests = partsOf(term).flatMap(part => testsIn(part));
		return isFilterOfTest && partsOf(term)[0]!.kind === 'leaf' ? [term] : tests;
	}

	const isPresence = term.kind === 'application' && asksForPresence(term.operator);
	return term.kind === 'constant' || isPresence ? [] : [term];
}

/** What a test looks for, if it is one that matches a value against constants. */
export function soughtBy(test: Term): string[] {
	if (test.kind !== 'application' || !matchOperators.test(test.operator.name)) {
		return [];
	}

	const sought = test.operands
		.flatMap(operand => (operand.kind === 'constant' ? operand.value : []))
		.filter(value => !isItems(value) && (typeof value === 'string' || typeof value === 'number'))
		.map(String);
	return patternOperators.test(test.operator.name) ? samplesOf(sought[0] ?? '') : sought;
}

/** The key that a test reads as a flag, as `healthy` in `result.json.healthy`. */
export function flagOf(test: Term): string | undefined {
	const [operand] = test.kind === 'application' ? test.operands : [test];
	const isFlag =
		test.kind === 'leaf' || (test.kind === 'application' && test.operator.name === 'bool');
	return isFlag && operand?.kind === 'leaf' ? operand.path?.at(-1)?.toString() : undefined;
}

function healthWish(test: Term): Wish | undefined {
	const flag = flagOf(test);
	const words = (flag === undefined ? soughtBy(test) : [flag]).filter(Boolean);
	const isBad = words.length > 0 && words.every(word => badWords.test(word));
	if (readsFailure(test)) {
		// A failed module has not printed whatever else was hoped for.
		return words.length > 0 ? {term: test, truth: isBad} : undefined;
	}

	const isGood = words.some(word => goodWords.test(word) && !badWords.test(word));
	return isBad || isGood ? {term: test, truth: isGood} : undefined;
}

const isAmong = (leaf: Leaf, values: NonNullable<Leaf['values']>) =>
	operationTerm({name: 'in', apply: comparisons.in}, [leaf, constant(values)]);

/** For a healthy result to say that all is well, and for a failed one to say that it is not. */
export const healthWishes = (term: Term): Wish[] => [
	...leavesOf(term).flatMap(leaf =>
		leaf.healthyValues ? {term: isAmong(leaf, leaf.healthyValues), truth: !leaf.isFromFailure} : [],
	),
	...leavesOf(term).flatMap(leaf =>
		leaf.isUsuallyThere ? {term: definedness(leaf), truth: true} : [],
	),
	...testsIn(term).flatMap(test => healthWish(test) ?? []),
];

/** For each environment variable that has a default not to be set. */
export const defaultWishes = (term: Term): Wish[] =>
	leavesOf(term)
		.filter(({environment}) => environment === 'with default')
		.map(leaf => ({term: leaf, truth: false}));

/** A rolling update finds things in place, so what it looks for is taken to exist. */
export const existenceWishes = (term: Term): Wish[] =>
	testsIn(term)
		.filter(test => flagOf(test) === 'exists')
		.map(test => ({term: test, truth: true}));
