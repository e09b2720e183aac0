import {isDeepStrictEqual} from 'node:util';
import {
	drainTask,
	returnTask,
	type CompletedRun,
	type RecordedBatch,
	type Recording,
	type Invocation,
} from './case.js';

/**
 * What `rollscope run --json` gave: its exit status, its standard error and, unless it refused the
 * input, its report.
 */
export type Simulated = {
	readonly exitCode: number;
	readonly message: string;
	readonly report?: CompletedRun & {
		readonly hosts: Readonly<Record<string, {readonly state: string; readonly serving: boolean}>>;
		readonly assumptions: readonly unknown[];
	};
};

/** Something that both runs must agree on: its name, Ansible's value and rollscope's. */
type Point = readonly [what: string, want: unknown, got: unknown];

const union = <Item>(...lists: ReadonlyArray<Iterable<Item>>): Item[] => [
	...new Set(lists.flatMap(list => [...list])),
];

function historyOf(host: string, batch: RecordedBatch): string[] {
	return batch.tasks
		.filter(task => Object.hasOwn(task.results, host))
		.map(task => `${task.name}: ${task.results[host]}`);
}

function* taskPoints(
	label: string,
	want: RecordedBatch,
	got: RecordedBatch,
	lockstep: boolean,
): Generator<Point> {
	const tasks = [...want.tasks, ...got.tasks];
	if (lockstep) {
		const plain = (task?: RecordedBatch['tasks'][number]) => task && [task.name, {...task.results}];
		for (const index of union(want.tasks.keys(), got.tasks.keys())) {
			yield [`${label}, task ${index + 1}`, plain(want.tasks[index]), plain(got.tasks[index])];
		}
	} else {
		for (const host of union(...tasks.map(task => Object.keys(task.results)))) {
			yield [`${label}, ${host}`, historyOf(host, want), historyOf(host, got)];
		}
	}
}

function* runPoints(want: CompletedRun, got: CompletedRun, lockstep: boolean): Generator<Point> {
	for (const index of union(want.batches.keys(), got.batches.keys())) {
		const label = `batch ${index + 1}`;
		const [wanted, gotten] = [want.batches[index], got.batches[index]];
		yield [label, wanted && [wanted.play, wanted.hosts], gotten && [gotten.play, gotten.hosts]];
		if (wanted && gotten) {
			yield* taskPoints(label, wanted, gotten, lockstep);
		}
	}

	for (const host of union(Object.keys(want.recap), Object.keys(got.recap))) {
		yield [`recap of ${host}`, want.recap[host], got.recap[host]];
	}

	yield ['exitCode', want.exitCode, got.exitCode];
}

function outOfService(run: CompletedRun): string[] {
	const out = new Set<string>();
	for (const task of run.batches.flatMap(batch => batch.tasks)) {
		for (const [host] of Object.entries(task.results).filter(
			([, status]) => status === 'ok' || status === 'changed',
		)) {
			if (task.name === drainTask) {
				out.add(host);
			} else if (task.name === returnTask) {
				out.delete(host);
			}
		}
	}

	return [...out].sort();
}

function* statePoints(
	{files, args}: Invocation,
	want: CompletedRun,
	got: NonNullable<Simulated['report']>,
): Generator<Point> {
	const out = outOfService(want);
	const hosts = Object.entries(got.hosts);
	yield [
		'not serving',
		out,
		hosts
			.filter(([, host]) => !host.serving)
			.map(([name]) => name)
			.sort(),
	];

	// The recap goes on counting a host that clear_host_errors has readmitted.
	if (!JSON.stringify([files, args]).includes('clear_host_errors')) {
		const stranded = out.filter(
			host => !want.recap[host]?.failed && !want.recap[host]?.unreachable,
		);
		yield [
			'stranded',
			stranded,
			hosts
				.filter(([, host]) => host.state === 'stranded')
				.map(([name]) => name)
				.sort(),
		];
	}
}

function* points(invocation: Invocation, want: Recording, got: Simulated): Generator<Point> {
	if ('error' in want) {
		yield ['a message on standard error', true, got.message.trim() !== ''];
	} else if (got.report) {
		yield* runPoints(want, got.report, invocation.lockstep ?? true);
		if (invocation.drains) {
			yield* statePoints(invocation, want, got.report);
		}
	} else {
		yield ['outcome', 'a run', got.message];
	}

	yield ['exit status', want.exitCode, got.exitCode];
}

const show = (value: unknown) => JSON.stringify(value) ?? 'none';

/** The first way in which a simulated run differs from Ansible's, in words. */
export function differenceBetween(
	invocation: Invocation,
	want: Recording,
	got: Simulated,
): string | undefined {
	for (const [what, wanted, gotten] of points(invocation, want, got)) {
		if (!isDeepStrictEqual(wanted, gotten)) {
			return `${what}: Ansible has ${show(wanted)}, rollscope ${show(gotten)}`;
		}
	}

	return undefined;
}
