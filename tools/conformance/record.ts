import {createHash} from 'node:crypto';
import {existsSync, readFileSync, renameSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import type {Recording, Invocation} from './case.js';
import {splitCues} from './cues.js';
import {writeProject} from './folders.js';
import {cacheFolder, installationFor, installEmptyModule} from './installation.js';
import {callbackFile, runAnsible, type Job} from './resident.js';
import {twinOf} from './twin.js';

async function recordAfresh(
	python: string,
	job: Job,
	installed: readonly string[] = [],
): Promise<{recording: Recording; log: string}> {
	const {exitCode, log, run} = await runAnsible(python, job);
	if (/Failure using method|Callback dispatch/.test(log)) {
		throw new Error(`The recording callback failed:\n${log}`);
	}

	const missing = /couldn't resolve module\/action '(\w+(?:\.\w+)*)'/.exec(log)?.[1];
	if (missing && !installed.includes(missing)) {
		installEmptyModule(missing);
		return recordAfresh(python, job, [...installed, missing]);
	}

	return {recording: run ? {exitCode, ...run} : {exitCode, error: log.trim().slice(-600)}, log};
}

function jobOf({files, args}: Invocation) {
	const {faults, answers, rest, version: wanted} = splitCues(args);
	const {version, python} = installationFor(rest, wanted);
	const job: Job = {
		files: twinOf(files, faults),
		args: ['-e', 'ansible_connection=local', ...rest],
		cues: [...faults, ...answers],
	};

	return {job, version, python};
}

/** A new recording, with all that Ansible printed on the way. */
export async function recordLog(
	invocation: Invocation,
): Promise<{recording: Recording; log: string}> {
	const {job, python} = jobOf(invocation);
	return recordAfresh(python, job);
}

/**
 * What real ansible-playbook does with a project and the arguments of `rollscope run`. Recordings
 * are kept under .cache/. Record only what you trust: the stand-ins stop modules and lookups, but
 * not a project's own plugins.
 */
export async function record(invocation: Invocation): Promise<Recording> {
	const {job, version, python} = jobOf(invocation);
	const digest = createHash('sha256')
		.update(readFileSync(callbackFile))
		.update(JSON.stringify(job))
		.digest('hex');
	const folder = path.join(cacheFolder, version);
	const file = path.join(folder, `${digest}.json`);
	if (!existsSync(file)) {
		// Another recorder may be reading the cache.
		const draft = `${digest}.${process.pid}`;
		const {recording} = await recordAfresh(python, job);
		writeProject(folder, {[draft]: JSON.stringify(recording)});
		renameSync(path.join(folder, draft), file);
	}

	return JSON.parse(readFileSync(file, 'utf8')) as Recording;
}
