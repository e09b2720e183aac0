import path from 'node:path';
import type {SourceFile} from '../../base/position.js';
import {progressOnDisk} from '../../disk/state-folder.js';
import {type CatalogueEntry} from '../../scenario/course/catalogue.js';
import {
	progressKey,
	readProgress,
	withResult,
	type CourseProgress,
} from '../../scenario/course/progress.js';
import {scenariosBeside} from '../../scenario/find.js';
import {inScenario} from '../../scenario/place-errors.js';
import type {Scenario} from '../../scenario/scenario.js';
import {coursePicker, resultsOf} from '../../session/lesson/course.js';
import {openScenario} from '../../session/lesson/open.js';
import {returnTo, type Picker} from '../../session/lesson/picker.js';
import {showPicker} from '../../terminal/show-picker.js';
import type {ScreenOptions} from '../../terminal/with-terminal.js';
import {parseArguments, type Arguments} from '../arguments/parse-arguments.js';
import {readAgain, scenarioWithFlags} from '../arguments/read-scenario.js';
import {readCount} from '../arguments/read-setup.js';
import type {CommandContext} from '../context.js';
import {takeLesson, type Visit} from './lesson.js';
import {withWorkFolder} from './work-folder.js';

/** The picker on a folder's scenarios, and the lessons that are taken from it. */
class Course {
	private progress: CourseProgress;

	/** `runFlags` are added to each scenario that is opened. */
	constructor(
		private readonly args: Arguments,
		private readonly runFlags: Arguments,
		private readonly context: CommandContext,
		private readonly screen: ScreenOptions,
	) {
		this.progress = readProgress(progressOnDisk(context.machine));
	}

	pickerOn(files: readonly SourceFile[]): Picker {
		return coursePicker(files, this.context.machine, this.progress, this.args.last('route'));
	}

	async show(opening: Picker): Promise<number> {
		const {picker, chosen, exitCode} = await showPicker(opening, this.screen, async entry =>
			this.open(entry),
		);
		return chosen
			? this.goOn(
					picker,
					chosen.entry,
					await takeLesson(chosen.session, chosen.scenario, this.screen, this.context),
				)
			: exitCode;
	}

	/** Goes back to the picker after a lesson, unless the learner quit. */
	async goOn(
		picker: Picker,
		entry: CatalogueEntry,
		{wantsPicker, exitCode, result}: Visit,
	): Promise<number> {
		// It is kept here too, for a machine on which it cannot be stored.
		this.progress = withResult(
			this.progress,
			progressKey(entry.file, this.context.machine),
			result,
		);
		const results = resultsOf(picker.entries, this.progress, this.context.machine);
		return wantsPicker ? this.show(returnTo({...picker, results}, entry, result.done)) : exitCode;
	}

	private open(entry: CatalogueEntry) {
		const {args, context} = this;
		// Its author may have mended it since the list was made.
		const file = readAgain(entry.file, context.machine);
		const workIn = args.last('work-in');
		return inScenario(file, () => {
			const scenario = withWorkFolder(
				scenarioWithFlags(file, this.runFlags, context),
				context,
				workIn && path.join(workIn, entry.name),
			);
			return {
				entry,
				scenario,
				session: openScenario(scenario, {hasPicker: true, showsNotes: args.has('notes')}),
			};
		});
	}
}

/** The picker, and each scenario that is chosen from it, until the user quits. */
export async function pick(
	files: readonly SourceFile[],
	args: Arguments,
	context: CommandContext,
	screen: ScreenOptions,
): Promise<number> {
	const course = new Course(args, args, context, screen);
	return course.show(course.pickerOn(files));
}

/** A scenario that was named. The end of a lesson leads on to the others in its folder. */
export async function openNamed(
	named: Scenario,
	args: Arguments,
	context: CommandContext,
	screen: ScreenOptions,
): Promise<number> {
	const scenario = withWorkFolder(named, context, args.last('work-in'));
	const isTaught = scenario.beats.length > 0 || scenario.challenge !== undefined;
	const files = isTaught ? scenariosBeside(scenario.file, context.machine) : [];
	const hasPicker = files.length > 1 && files.some(file => file.path === scenario.file.path);
	const session = openScenario(scenario, {
		hasPicker,
		beat: readCount(args, 'beat'),
		showsNotes: args.has('notes'),
	});
	const visit = await takeLesson(session, scenario, screen, context);
	if (!visit.wantsPicker) {
		return visit.exitCode;
	}

	// Faults and settings were meant for the one lesson, and may name what the others lack.
	const course = new Course(args, parseArguments([], []), context, screen);
	const picker = course.pickerOn(files);
	return course.goOn(
		picker,
		picker.entries.find(({file}) => file.path === scenario.file.path)!,
		visit,
	);
}
