import {deepStrictEqual} from 'node:assert';
import process from 'node:process';
import {readProject} from '../tools/conformance/folders.js';
import {installationFor} from '../tools/conformance/installation.js';
import {runAnsible} from '../tools/conformance/resident.js';
import {byEffort} from './effort.js';
import type {Row} from './row.js';
import {firstFrameSeconds} from './screen.js';
import {execute, fleet, onFleet, rollscope, sideBySide} from './timing.js';

const fullSize = 1000;

/** Runs the fleet under the recorder's stand-in modules, and holds rollscope to the same recap. */
async function secondsOfAnsible(hosts: number): Promise<number> {
	const {python} = installationFor([]);
	const job = {
		files: readProject(fleet),
		args: ['-e', 'ansible_connection=local', ...onFleet(hosts)],
		cues: [],
	};
	const start = performance.now();
	const {run} = await runAnsible(python, job);
	const seconds = (performance.now() - start) / 1000;
	const simulated = JSON.parse(
		String(rollscope(['run', '--json', ...onFleet(hosts)], fleet).printed),
	) as {recap: unknown};
	deepStrictEqual(simulated.recap, run?.recap);
	return seconds;
}

/** Ansible takes minutes at 1,000 hosts. Without `--full` it runs on fewer, and is scaled up. */
export async function* measureAgainstAnsible(): AsyncGenerator<Row> {
	const hosts = byEffort({smoke: 12, usual: 100, full: fullSize});
	const ansible = ((await secondsOfAnsible(hosts)) * fullSize) / hosts;
	const ansiblePlaybook = process.env.ANSIBLE_PLAYBOOK ?? 'ansible-playbook';
	const seconds = sideBySide(15, {
		large: () => rollscope(['run', ...onFleet(fullSize)], fleet),
		largeJson: () => rollscope(['run', '--json', ...onFleet(fullSize)], fleet),
		small: () => rollscope(['run', ...onFleet(12)], fleet),
		listing: () => execute(ansiblePlaybook, [...onFleet(12), '--list-tasks'], fleet),
	});
	const scaling = hosts === fullSize ? '' : ` (scaled from ${hosts})`;
	const whole = `\`ansible-playbook\` at 1,000 hosts${scaling}`;
	const listing = '`ansible-playbook --list-tasks`';
	const faster = (measure: string, times: [number, number], target: number): Row => ({
		measure,
		seconds: times,
		target,
		isFloor: true,
	});
	yield faster(`${whole} / \`run\``, [ansible, seconds.large], 2000);
	yield faster(`${whole} / \`run --json\``, [ansible, seconds.largeJson], 2000);
	yield faster(`${listing} / \`run\`, 12 hosts`, [seconds.listing, seconds.small], 4);
	yield faster(
		`${listing} / the screen's first frame, 12 hosts`,
		[seconds.listing, await firstFrameSeconds()],
		2,
	);
}
