import type {Position} from '../../base/position.js';
import {releaseOf, versionVariable} from '../../base/releases/release.js';
import {fromJson} from '../../template/convert.js';
import type {Project} from '../project.js';
import {versionsIn} from './version-specifiers.js';

/** An `assert` or a `fail` that stops the run under some releases. */
export type VersionCheck = {
	readonly at: Position;
	/** The releases that it has been seen to compare with. */
	named(): string[];
	accepts(version: string): boolean;
};

const variablesOf = (version: string) =>
	new Map([['ansible_version', fromJson(versionVariable(version))]]);

export const versionChecks = (project: Pick<Project, 'checksOn'>): VersionCheck[] =>
	project.checksOn(/\bansible_version\b/).map(check => ({
		at: check.task.at,
		named: () => [...check.texts].flatMap(text => versionsIn(text)),
		accepts: version => check.accepts(variablesOf(version), releaseOf(version)),
	}));
