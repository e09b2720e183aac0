import type {Outcome, Step} from '../engine/index.js';
import {recapColumns} from '../explain/playbook-output.js';
import type {Host} from '../project/project.js';
import type {Timeline} from '../timeline/timeline.js';

const banner = (text: string) => `${text.replaceAll('\n', ' ')} ***`;

function clock(seconds: number): string {
	return new Date(seconds * 1000).toISOString().slice(11, 22);
}

function resultLines(
	host: Host,
	{status, handled, changed, message, delegates}: Outcome,
): string[] {
	const who = `[${host.name}${delegates ? ` -> ${delegates.at(-1)!.name}` : ''}]`;
	if (status !== 'failed' && status !== 'unreachable') {
		return [`${status === 'skipped' ? 'skipping' : status}: ${who}`];
	}

	const payload = JSON.stringify({changed, msg: message});
	return [
		`fatal: ${who}: ${status.toUpperCase()}! => ${payload}`,
		...(handled === 'ignored' ? ['...ignoring'] : []),
	];
}

function* stepLines({index, batch, kind, name, hosts, outcomes, start}: Step): Generator<string> {
	if (index === batch.firstStep) {
		yield `${clock(start)} ${banner(`PLAY [${batch.play.name}]`)}`;
	}

	yield `${clock(start)} ${banner(`${kind === 'handler' ? 'RUNNING HANDLER' : 'TASK'} [${name}]`)}`;
	for (const [place, outcome] of outcomes.entries()) {
		yield* resultLines(hosts[place]!, outcome).map(
			line => `${clock(start + outcome.seconds)} ${line}`,
		);
	}
}

function closingLines({ending, source}: Timeline): string[] {
	const stop = ending!.stop?.rule === 'logged' ? ending!.stop : undefined;
	if (stop && stop.how !== 'out-of-hosts') {
		const error = stop.how === 'interrupted' ? 'User interrupted execution' : stop.message;
		return error === undefined ? [] : [`[ERROR]: ${error}`];
	}

	const rows = [...source.recap()].map(
		([{name}, recap]) =>
			`${name} : ${recapColumns.map(column => `${column}=${recap[column]}`).join(' ')}`,
	);
	return [...(stop ? [banner('NO MORE HOSTS LEFT')] : []), banner('PLAY RECAP'), ...rows];
}

/**
 * A log alone, written out again with only what its timeline holds. That is masked already, and
 * has none of the modules' output, where most of a log's secrets are.
 */
export function transcriptOf(timeline: Timeline): string {
	const end = clock(timeline.steps.at(-1)?.end ?? 0);
	const check = timeline.setup.options.check ? [`${clock(0)} ${banner('DRY RUN')}`] : [];
	const steps = timeline.steps.flatMap(step => [...stepLines(step)]);
	return [...check, ...steps, ...closingLines(timeline).map(line => `${end} ${line}`), ''].join(
		'\n',
	);
}
