import {ansibleAsJson} from '../../explain/ansible-in-use.js';
import {assumptionsAt} from '../../timeline/assumptions.js';
import {formatFault} from '../../setup/fault-flags.js';
import {faultStatuses} from '../../timeline/fault-status.js';
import type {Moment} from '../../timeline/moment.js';
import {recapColumns} from '../../explain/playbook-output.js';
import {absorbedFailures} from '../../explain/absorbed-failures.js';
import {suggestAnswers} from '../../explain/hints.js';
import {explainHost} from '../../explain/host.js';
import {describeAssumption} from '../../explain/inputs.js';
import {whatRecapHides} from '../../check/recap.js';
import {describeOutcome, explainStop} from '../../explain/run-outcome.js';
import type {Timeline} from '../../timeline/timeline.js';
import {cached} from '../../base/cached.js';
import {formatPosition} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {taskName} from '../../project/tasks/as-written.js';
import {faultKey, type Step} from '../../engine/index.js';
import type {Host} from '../../project/project.js';

/**
 * JSON that is safe to show in a terminal too: it escapes the control codes that JSON.stringify
 * lets through.
 */
export const printableJson = (value: unknown): string =>
	JSON.stringify(value).replaceAll(/[\u007F-\u009F\u2028-\u2069]/g, character =>
		printable(character) === character
			? character
			: `\\u${character.codePointAt(0)!.toString(16).padStart(4, '0')}`,
	);

const namesOf = (hosts: readonly Host[]) => hosts.map(({name}) => name);

function summaryOf(end: Moment): Record<string, unknown> {
	const {timeline} = end;
	const {pairs} = timeline;
	const roles = new Map(
		pairs.recognised.map(({task}) => [
			// A file that is used twice may drain in one use and return in the other.
			`${formatPosition(task.at)} ${pairs.of(task)!.direction}`,
			{task: taskName(task), at: formatPosition(task.at), ...pairs.of(task)},
		]),
	);
	const absorbed = new Set(absorbedFailures(timeline).map(({outcome}) => faultKey(outcome.fault!)));
	return {
		...ansibleAsJson(timeline),
		outcome: describeOutcome(timeline),
		stop: explainStop(timeline),
		hints: suggestAnswers(timeline),
		seconds: end.seconds,
		counts: end.counts,
		services: timeline.services.map(service => ({
			name: service.name,
			hosts: namesOf(service.hosts),
			needs: service.needs,
			lowest: timeline.lowestOf(service).counted,
		})),
		hidden: whatRecapHides(timeline).map(({kind, hosts, text}) => ({
			kind,
			hosts: namesOf(hosts),
			text,
		})),
		guardsOff: end.guardsOff().map(({name, hosts}) => ({name, hosts: namesOf(hosts)})),
		pairs: [...roles.values()],
		faults: faultStatuses(end).map(({fault, status}) => ({
			args: formatFault(fault),
			fired: status === 'fired',
			absorbed: absorbed.has(faultKey(fault)) || undefined,
		})),
		assumptions: assumptionsAt(end).map(group => ({
			at: group.at,
			kind: group.assumption.kind,
			expression: group.assumption.expression,
			unknown: group.assumption.unknown.subject,
			assumed: group.assumption.assumed,
			hosts: namesOf(group.hosts),
			why: describeAssumption(group),
		})),
	};
}

/**
 * Objects keyed by host are written as text: it is quick, it keeps their order, and a host may be
 * called `__proto__` or `10`.
 */
class HostWriter {
	private readonly names: string[] = [];
	private last: {hosts: readonly Host[]; names: readonly string[]} = {hosts: [], names: []};

	name(host: Host): string {
		this.names[host.id] ??= printableJson(host.name);
		return this.names[host.id]!;
	}

	list(hosts: readonly Host[]): readonly string[] {
		if (hosts !== this.last.hosts) {
			this.last = {hosts, names: hosts.map(host => this.name(host))};
		}

		return this.last.names;
	}

	results({hosts, outcomes}: Step): string {
		const names = this.list(hosts);
		const {status} = outcomes[0]!;
		return outcomes.every(outcome => outcome.status === status)
			? `${names.join(`:"${status}",`)}:"${status}"`
			: names.map((name, index) => `${name}:"${outcomes[index]!.status}"`).join(',');
	}

	*entries<Entry>(
		entries: Iterable<readonly [Host, Entry]>,
		write: (value: Entry) => string,
	): Generator<string> {
		let separator = '';
		for (const [host, value] of entries) {
			yield `${separator}\n${this.name(host)}:${write(value)}`;
			separator = ',';
		}
	}
}

function* batchesOf({source}: Timeline, writer: HostWriter): Generator<string> {
	const {steps, batches} = source;
	const names = new Map<string, string>();
	const nameOf = (name: string) => cached(names, name, () => printableJson(name));
	for (const batch of batches) {
		const play = nameOf(batch.play.name);
		const hosts = writer.list(batch.hosts).join(',');
		yield `${batch.index > 0 ? ',' : ''}\n{"play":${play},"hosts":[${hosts}],"tasks":[`;
		let separator = '';
		for (let index = batch.firstStep; steps[index]?.batch.index === batch.index; index++) {
			const step = steps[index]!;
			if (step.kind !== 'meta' && step.hosts.length > 0) {
				const name = nameOf(step.name);
				yield `${separator}\n {"name":${name},"results":{${writer.results(step)}}}`;
				separator = ',';
			}
		}

		yield ']}';
	}
}

export function* runAsJson(
	timeline: Timeline,
	additions: Record<string, unknown> = {},
): Generator<string> {
	const end = timeline.at(Infinity);
	const writer = new HostWriter();
	const stateOf = (host: Host) =>
		`{"state":"${end.stateOf(host)}","serving":${end.isServing(host)},` +
		`"progress":"${end.progressOf(host)}","why":${printableJson(explainHost(end, host))}}`;
	const {exitCode, isExitCodeUnknown} = timeline.ending!;
	yield `{"exitCode":${isExitCodeUnknown ? null : exitCode},\n"batches":[`;
	yield* batchesOf(timeline, writer);
	yield '],\n"recap":{';
	yield* writer.entries(
		timeline.source.recap(),
		recap => `{${recapColumns.map(column => `"${column}":${recap[column]}`).join(',')}}`,
	);
	yield '},\n"hosts":{';
	yield* writer.entries(
		timeline.fleet.map(host => [host, host]),
		stateOf,
	);
	yield '},\n"others":{';
	yield* writer.entries(
		timeline.others.map(host => [host, host]),
		host => printableJson({down: end.isDown(host), why: explainHost(end, host)}),
	);
	yield '}';
	for (const [key, value] of Object.entries({...summaryOf(end), ...additions})) {
		yield `,\n"${key}":${printableJson(value ?? null)}`;
	}

	yield '}\n';
}
