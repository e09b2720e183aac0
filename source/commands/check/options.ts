import type {CheckOptions} from '../../check/check.js';
import {usageError} from '../../setup/fault-flags.js';
import {findingKinds} from '../../check/findings/index.js';
import {didYouMean} from '../../base/suggest.js';
import type {Arguments} from '../arguments/parse-arguments.js';

const sliceFailures = ['fails', 'strands', 'empty', 'incomplete'] as const;

/** What can fail the build: a kind of finding, a caveat, or a slice's verdict. */
const failures = [...findingKinds, 'no-drain', ...sliceFailures];

export type CheckRequest = Omit<CheckOptions, 'minServing'> & {
	readonly format: 'text' | 'json' | 'sarif';
	readonly minServing?: {readonly amount: number; readonly isPercentage: boolean};
	readonly failOn: ReadonlySet<string>;
	readonly acceptedFile?: string;
	readonly acceptsAll: boolean;
};

function readMinServing(text?: string): CheckRequest['minServing'] {
	if (text === undefined) {
		return undefined;
	}

	const isPercentage = text.trim().endsWith('%');
	const amount = Number.parseFloat(text);
	if (!/^(?:\d+|\d+(?:\.\d+)? ?%)$/.test(text.trim()) || (isPercentage && amount > 100)) {
		throw usageError(
			`--min-serving takes a number of hosts or a percentage up to 100%, not "${text}".`,
		);
	}

	return {amount, isPercentage};
}

function failuresNamed(word: string): readonly string[] {
	const sets = new Map<string, readonly string[]>([
		['findings', findingKinds],
		['none', []],
		...failures.map(name => [name, [name]] as const),
	]);
	const named = sets.get(word);
	if (!named) {
		throw usageError(
			`--fail-on does not know "${word}".`,
			didYouMean(word, sets.keys()) ?? `It takes a list of ${[...sets.keys()].join(', ')}.`,
		);
	}

	return named;
}

export function readCheckOptions(args: Arguments): CheckRequest {
	const words = args.has('fail-on')
		? args.all('fail-on').flatMap(list => list.split(','))
		: ['findings'];
	const failOn = new Set(words.flatMap(word => failuresNamed(word.trim())));
	const sliceFailure = sliceFailures.find(verdict => failOn.has(verdict));
	if (sliceFailure && !args.has('slices')) {
		throw usageError(`--fail-on ${sliceFailure} is a verdict on slices, so it needs --slices.`);
	}

	if (args.has('json') && args.has('sarif')) {
		throw usageError('--json and --sarif both go to standard output, so give one of them.');
	}

	if (args.has('accept-all') && !args.has('accepted')) {
		throw usageError('--accept-all needs a file to write to.', 'Add --accepted FILE.');
	}

	return {
		format: (['json', 'sarif'] as const).find(format => args.has(format)) ?? 'text',
		slices: args.has('slices'),
		meta: args.has('with-meta'),
		interrupts: args.has('with-interrupts'),
		badRelease: args.has('bad-release'),
		minServing: readMinServing(args.all('min-serving').findLast(text => /^[\d. %]+$/.test(text))),
		failOn,
		acceptedFile: args.last('accepted'),
		acceptsAll: args.has('accept-all'),
	};
}

export function sweepOptionsFor(
	{slices, meta, interrupts, badRelease, minServing: least}: CheckRequest,
	fleetSize: number,
): CheckOptions {
	const minServing = least?.isPercentage
		? Math.ceil((least.amount * fleetSize) / 100)
		: least?.amount;
	return {
		slices,
		meta,
		interrupts,
		badRelease,
		minServing,
	};
}
