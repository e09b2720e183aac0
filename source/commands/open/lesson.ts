import {spawnSync} from 'node:child_process';
import {InputError} from '../../base/input-error.js';
import {progressFileOf, progressOnDisk} from '../../disk/state-folder.js';
import {progressKey, saveResult, type LessonResult} from '../../scenario/course/progress.js';
import type {Scenario} from '../../scenario/scenario.js';
import {startChallenge} from '../../session/lesson/challenge.js';
import {resultOf} from '../../session/lesson/lesson.js';
import {playbookToRepair} from '../../session/lesson/repair.js';
import {withError, type Session} from '../../session/session.js';
import type {ScreenOptions} from '../../terminal/with-terminal.js';
import type {CommandContext} from '../context.js';
import {warnOf} from '../warnings.js';
import {showSession} from './show-session.js';

/** Hands the terminal to the user's editor until it exits. Gives what went wrong, if anything. */
function edit(file: string, {machine: {environment}}: CommandContext): string | undefined {
	const editor = [environment.VISUAL, environment.EDITOR].find(Boolean);
	if (!editor) {
		return 'Set EDITOR to edit from here, or open the file in any editor and save it.';
	}

	// As with git, the setting is a command line. The file's name is only ever an argument to it.
	const {status} = spawnSync('sh', ['-c', `${editor} "$1"`, 'sh', file], {stdio: 'inherit'});
	return status === 0
		? undefined
		: 'Your editor ended with an error. You can also open the file yourself.';
}

function keep(result: LessonResult, {file}: Scenario, context: CommandContext): void {
	const {machine} = context;
	try {
		if (!saveResult(progressOnDisk(machine), progressKey(file, machine), result)) {
			throw new InputError(`${progressFileOf(machine)} is damaged, or from a later release.`, {
				hint: 'Delete it to start afresh.',
			});
		}
	} catch (error) {
		if (!(error instanceof InputError)) {
			throw error;
		}

		warnOf([{message: `Your progress was not saved. ${error.message}`, hint: error.hint}], context);
	}
}

export type Visit = {
	readonly exitCode: number;
	readonly wantsPicker: boolean;
	readonly result: LessonResult;
};

/** Shows a scenario until the learner leaves it, and keeps how it went. */
export async function takeLesson(
	opening: Session,
	scenario: Scenario,
	screen: ScreenOptions,
	context: CommandContext,
): Promise<Visit> {
	const {session, exitCode} = await showSession(opening, screen, scenario);
	const {lesson, request} = session;
	if (lesson && request?.kind === 'edit') {
		const trouble = edit(playbookToRepair(lesson.scenario)!, context);
		const edited = startChallenge(lesson, session);
		return takeLesson(trouble ? withError(edited, trouble) : edited, scenario, screen, context);
	}

	const result = resultOf(session);
	if (result.done || result.answered > 0) {
		keep(result, scenario, context);
	}

	return {exitCode, wantsPicker: request?.kind === 'picker', result};
}
