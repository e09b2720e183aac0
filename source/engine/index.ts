// The engine's one entry. The layers above import nothing else from engine/.
export {controllerActions} from './actions/actions.js';
export {isInclude} from './actions/include.js';
export {spansOf} from './clock.js';
export {faultKey, triggerOf, type FaultReach} from './faults.js';
export {
	factProfiles,
	metaVerbs,
	settableKeywords,
	type Answer,
	type FactProfile,
	type Fault,
	type Json,
	type MetaVerb,
	type Pairing,
	type RunOptions,
	type SettableKeyword,
} from './inputs.js';
export {isMarker, keepTasks, tasksOf, verbOf} from './layout.js';
export {hostNames, membersOf} from './members.js';
export {isInAlways, outline, outlinedTasks, placeOf, type OutlineEntry} from './outline.js';
export {previewPlays, type PlayPreview} from './preview.js';
export {emptyRecap, recapOf} from './recap.js';
export {checkHost, checkTask, hasTask, hostsNamed} from './references.js';
export {mask} from './secrets.js';
export {Simulation} from './simulation.js';
export type {
	Assumption,
	Batch,
	Decision,
	Effect,
	Ending,
	Outcome,
	PlayRun,
	Recap,
	Sense,
	Status,
	Step,
	Stop,
} from './steps.js';
export {
	makesGroups,
	ownName,
	pointsAt,
	refersTo,
	setsVariable,
	sourceOf,
	splitOccurrence,
	taskName,
	withIncludes,
	writtenArgument,
	writtenText,
} from './task-reference.js';
export {isTruthyAsWritten, settingOf} from './task/keywords.js';
export {simulatedRelease} from './variables/magic.js';
