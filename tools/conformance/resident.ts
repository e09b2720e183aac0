import {spawn, type ChildProcessByStdio} from 'node:child_process';
import {existsSync, readdirSync, readFileSync, rmSync} from 'node:fs';
import type {Socket} from 'node:net';
import path from 'node:path';
import process from 'node:process';
import {createInterface} from 'node:readline';
import type {Readable, Writable} from 'node:stream';
import {fileURLToPath} from 'node:url';
import type {CompletedRun, Files} from './case.js';
import {scratchFolder, writeProject} from './folders.js';
import {ansibleHome, cacheFolder} from './installation.js';

export type Job = {
	readonly files: Files;
	readonly args: readonly string[];
	readonly cues: readonly unknown[];
};
export type JobResult = {
	readonly exitCode: number;
	readonly log: string;
	readonly run?: Omit<CompletedRun, 'exitCode'>;
};

export const callbackFile = fileURLToPath(new URL('plugins/recording.py', import.meta.url));

const secondsAllowed = Number(process.env.RECORDING_TIMEOUT ?? 120);
/** On a busy machine Ansible's results thread can die of a race, several times running. */
const triesAllowed = 20;

const environment = {
	// The caller's own Ansible settings would change the recording.
	...Object.fromEntries(
		Object.entries(process.env).filter(([name]) => !name.startsWith('ANSIBLE_')),
	),
	ANSIBLE_CALLBACK_PLUGINS: path.dirname(callbackFile),
	ANSIBLE_STDOUT_CALLBACK: 'recording',
	ANSIBLE_INVENTORY_ENABLED: 'host_list,yaml,ini',
	ANSIBLE_HOME: ansibleHome,
	PYTHONDONTWRITEBYTECODE: '',
	PYTHONPYCACHEPREFIX: path.join(cacheFolder, 'bytecode'),
};

/**
 * A Python that has imported Ansible, and so has read one ansible.cfg for good. It runs one job at
 * a time.
 */
class Resident {
	private readonly scratch = scratchFolder();
	private readonly project = path.join(this.scratch, 'project');
	private readonly child: ChildProcessByStdio<Writable, Readable, null>;
	private readonly answers: AsyncIterator<string, undefined>;

	constructor(python: string, config: string) {
		// Even an empty one keeps Ansible from the user's own.
		writeProject(this.project, {'ansible.cfg': config});
		const script = fileURLToPath(new URL('resident.py', import.meta.url));
		const env = {
			...environment,
			ANSIBLE_CONFIG: path.join(this.project, 'ansible.cfg'),
			ANSIBLE_LOCAL_TEMP: path.join(this.scratch, 'tmp'),
		};
		this.child = spawn(python, [script], {
			cwd: this.project,
			env,
			stdio: ['pipe', 'pipe', 'ignore'],
		});
		this.answers = createInterface(this.child.stdout)[Symbol.asyncIterator]();
		// It ends with its standard input, when this process does.
		this.child.unref();
	}

	async run({files, args, cues}: Job): Promise<JobResult> {
		const output = path.join(this.scratch, 'run.json');
		const log = path.join(this.scratch, 'log');
		rmSync(output, {force: true});
		this.replaceProject(files);

		const env = {RECORDING_CUES: JSON.stringify(cues), RECORDING_OUTPUT: output};
		const exitCode = await this.ask({
			args,
			env,
			log,
			seconds: secondsAllowed,
		});
		return {
			exitCode,
			log: readFileSync(log, 'utf8').replaceAll(this.project, '.'),
			run: existsSync(output)
				? (JSON.parse(readFileSync(output, 'utf8')) as JobResult['run'])
				: undefined,
		};
	}

	private async ask(request: unknown): Promise<number> {
		const pipe = this.child.stdout as Socket;
		pipe.ref();
		this.child.stdin.write(JSON.stringify(request) + '\n');
		const {value: answer} = await this.answers.next();
		pipe.unref();
		if (answer === undefined) {
			throw new Error('Ansible did not start. Is its ansible.cfg valid?');
		}

		return Number(answer);
	}

	/** The folder and its ansible.cfg stay, since Python may be starting in it. */
	private replaceProject(files: Files): void {
		const isReplaced = (name: string) => name !== 'ansible.cfg';
		for (const name of readdirSync(this.project).filter(name => isReplaced(name))) {
			rmSync(path.join(this.project, name), {recursive: true});
		}

		writeProject(
			this.project,
			Object.fromEntries(Object.entries(files).filter(([name]) => isReplaced(name))),
		);
	}
}

async function runUntilDone(resident: Resident, job: Job, tries: number): Promise<JobResult> {
	const result = await resident.run(job);
	if (result.exitCode >= 0) {
		return result;
	}

	if (tries === 1 || !result.log.includes('Exception in thread')) {
		throw new Error(
			`Ansible got stuck. RECORDING_TIMEOUT allows it ${secondsAllowed} seconds.\n${result.log}`,
		);
	}

	return runUntilDone(resident, job, tries - 1);
}

const idle = new Map<string, Resident[]>();

export async function runAnsible(python: string, job: Job): Promise<JobResult> {
	const config = job.files['ansible.cfg'] ?? '';
	const key = JSON.stringify([python, config]);
	const residents = idle.get(key) ?? [];
	idle.set(key, residents);
	const resident = residents.pop() ?? new Resident(python, config);
	const result = await runUntilDone(resident, job, triesAllowed);
	residents.push(resident);
	return result;
}
