import type {CheckOptions} from '../../check/check.js';
import {usageError} from '../../setup/fault-flags.js';
import {findingKinds} from '../../check/findings/index.js';
import {didYouMean} from '../../base/suggest.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import {readCount} from '../arguments/read-setup.js';

const sliceFailures = ['fails', 'strands', 'empty', 'incomplete'] as const;

/** What can fail the build: a kind of finding, a caveat, or a slice's verdict. */
const failures = [...findingKinds, 'no-drain', 'assumed', ...sliceFailures];

export type CheckRequest = CheckOptions & {
	readonly format: 'text' | 'json' | 'sarif';
	/** `findings` stands for all that are not notes. A kind stands for its notes too. */
	readonly failOn: ReadonlySet<string>;
	readonly acceptedFile?: string;
	readonly acceptsAll: boolean;
	readonly threads?: number;
};

function failuresNamed(word: string): readonly string[] {
	const sets = new Map<string, readonly string[]>([
		['findings', ['findings']],
		['notes', ['notes']],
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

	if (args.has('bad-release') && args.has('no-bad-release')) {
		throw usageError('Give one of --bad-release and --no-bad-release.');
	}

	if (args.has('accept-all') && !args.has('accepted')) {
		throw usageError('--accept-all needs a file to write to.', 'Add --accepted FILE.');
	}

	return {
		format: (['json', 'sarif'] as const).find(format => args.has(format)) ?? 'text',
		slices: args.has('slices'),
		meta: args.has('with-meta'),
		interrupts: args.has('with-interrupts'),
		badRelease: !args.has('no-bad-release'),
		failOn,
		acceptedFile: args.last('accepted'),
		acceptsAll: args.has('accept-all'),
		threads: readCount(args, 'threads', 64),
	};
}
