import {neutralMachine} from '../../source/disk/this-machine.js';
import {findScenario} from '../../source/scenario/find.js';
import {loadScenario} from '../../source/scenario/load.js';

/** The real disk, without the home folder and the environment of whoever runs the tests. */
export const machine = neutralMachine('/nowhere');

/** A bundled scenario by its name, or any other by its full path. */
export const scenarioNamed = word =>
	loadScenario(findScenario(word, {machine, folder: '/nowhere'}).file, machine);
