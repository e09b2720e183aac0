import {appendFileSync, readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import type {Recap, Status} from '../../source/engine/index.js';

export type Files = Readonly<Record<string, string>>;

/** A project, and the arguments of `rollscope run`. */
export type Invocation = {
	readonly files: Files;
	readonly args: readonly string[];
	/** False under free and host_pinned, where tasks are compared host by host. */
	readonly lockstep?: boolean;
	/** Whether `serving` and `stranded` are compared too. */
	readonly drains?: boolean;
};

export type RecordedBatch = {
	readonly play: string;
	readonly hosts: readonly string[];
	readonly tasks: ReadonlyArray<{
		readonly name: string;
		readonly results: Readonly<Record<string, Status>>;
	}>;
};

export type CompletedRun = {
	readonly exitCode: number;
	readonly batches: readonly RecordedBatch[];
	readonly recap: Readonly<Record<string, Recap>>;
};

/** `error` is what Ansible printed as it died. Kept cases only say that it did. */
export type Recording = CompletedRun | {readonly exitCode: number; readonly error: string | true};

export type Case = Invocation & {
	readonly name: string;
	readonly about: string;
	readonly expect: Recording;
};

export const drainTask = 'Drain from the load balancer';
export const returnTask = 'Return to service';

const casesFolder = fileURLToPath(new URL('../../test/conformance/cases', import.meta.url));

export const caseFiles = (): string[] => readdirSync(casesFolder);

export function readCases(file: string): Case[] {
	return readFileSync(path.join(casesFolder, file), 'utf8')
		.trimEnd()
		.split('\n')
		.map(line => JSON.parse(line) as Case);
}

export function keepCase(found: Case): void {
	const expect = 'error' in found.expect ? {...found.expect, error: true} : found.expect;
	appendFileSync(path.join(casesFolder, 'found.jsonl'), JSON.stringify({...found, expect}) + '\n');
}
