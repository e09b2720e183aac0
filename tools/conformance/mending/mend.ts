import {applyPatch, parsePatch} from 'diff';
import {capture} from '../../../source/commands/capture.js';
import type {Files, Invocation} from '../case.js';

type Finding = {kind: string; title: string; failsBuild: boolean; reproduce: string[]};

export type FixJson = {
	patch: string;
	before: Finding[];
	after: Finding[];
	changes: string[];
	notMended: Array<{why: string}>;
};

export const failing = (findings: readonly Finding[]): Finding[] =>
	findings.filter(({failsBuild}) => failsBuild);

/** The files with a printed patch applied, as a user's tools would apply it. */
function patched(files: Files, patch: string): Files {
	const changed = (patch === '' ? [] : parsePatch(patch)).map(each => {
		const name = each.newFileName!.replace(/^b\//, '');
		const text = applyPatch(files[name]!, each, {autoConvertLineEndings: false});
		if (text === false) {
			throw new Error(`The patch does not apply to ${name}:\n${patch}`);
		}

		return [name, text] as const;
	});
	return {...files, ...Object.fromEntries(changed)};
}

/** What `rollscope fix --json` says of a project, and the project with its patch applied. */
export async function mend({files, args}: Invocation): Promise<FixJson & {files: Files}> {
	const {stdout, stderr} = await capture(['fix', ...args, '--json'], {folder: '/project', files});
	if (stdout === '') {
		throw new Error(stderr);
	}

	const report = JSON.parse(stdout) as FixJson;
	return {...report, files: patched(files, report.patch)};
}
