//! What no declaration can describe of Shardy: a body that each device of a mesh runs on its own shards.

use std::rc::Rc;

use isomer_eval::{Tensor, Value, builtins};
use isomer_ir::{Name, Op};
use itertools::Itertools;

use super::machine::{Datum, Frame, Machine, Results, Stop, operands_of};
use super::regions::Visit;
use crate::run::list;

const MAX_DEVICES: i64 = 64;

/// The name and the size of each axis. Devices are numbered in row-major order.
struct Mesh(Vec<(String, i64)>);

/// For each axis of a tensor, the axes of the mesh that cut it, the major one first.
type Cuts = Vec<Vec<usize>>;

impl Machine {
    /// The devices take each op in turn, so that a collective finds the operands of all.
    pub fn manual_computation(self: &Rc<Self>, op: &Op, operands: &[Datum]) -> Results {
        let (module, unsupported) = (&self.program.module, || Stop::unsupported(op));
        let (mesh, [inputs, outputs]) = self.layout(op).ok_or_else(unsupported)?;
        let blocks = op.regions().iter().flat_map(|&region| module[region].blocks());
        let block = &module[*blocks.exactly_one().map_err(|_| unsupported())?];
        let (&exit, body) = block.ops().split_last().ok_or_else(unsupported)?;
        if inputs.len() != operands.len() || outputs.len() != module[exit].operands.len() {
            return Err(unsupported());
        }
        let frame = |device| -> Option<Frame> {
            let shard = |(whole, cuts): (&Datum, &Cuts)| {
                Some(Datum { value: mesh.shard(&whole.value, cuts, device)?, ..*whole })
            };
            block
                .arguments
                .iter()
                .zip(operands.iter().zip(&inputs))
                .map(|(&it, all)| Some((it, shard(all)?)))
                .collect()
        };
        let frames: Option<Vec<Frame>> = (0..mesh.devices()).map(frame).collect();
        let mut frames = frames.ok_or(Stop::Failed(op.name))?;
        for &inner in body {
            if module[inner].name == "stablehlo.all_reduce" {
                self.all_reduce(&module[inner], &mut frames)?;
            } else {
                frames.iter_mut().try_for_each(|frame| self.advance(inner, frame))?;
            }
        }
        let given: Vec<Vec<Datum>> =
            frames.iter().map(|frame| operands_of(&module[exit], frame)).try_collect()?;
        let whole = |(place, cuts): (usize, &Cuts)| {
            let shards = given.iter().map(|results| &results[place]).collect_vec();
            let value = mesh.joined(&shards, cuts).ok_or(Stop::Failed(op.name))?;
            Ok(Datum { value, is_loose: shards.iter().any(|shard| shard.is_loose) })
        };
        outputs.iter().enumerate().map(whole).collect()
    }

    /// The mesh, and the cuts of each operand and of each result. Only the manual axes cut.
    fn layout(&self, op: &Op) -> Option<(Mesh, [Vec<Cuts>; 2])> {
        let (module, text) = (&self.program.module, |name| Some(op.attribute(name)?.to_string()));
        let (sides, manual) = ([text("in_shardings")?, text("out_shardings")?], text("manual_axes")?);
        let shardings = |side: usize| sides[side].split("<@").skip(1).filter_map(|it| it.split_once(','));
        let name = shardings(0).chain(shardings(1)).map(|(mesh, _)| mesh).all_equal_value().ok()?;
        let mesh =
            Mesh::read(&module[self.program.table.lookup(Name::from(name))?].attribute("mesh")?.to_string())?;
        let cuts = |(_, sharding): (&str, &str)| -> Option<Cuts> {
            // Parts of axes and sums that are still to be taken are not modelled.
            (!sharding.contains(":(") && !sharding.contains("unreduced")).then_some(())?;
            let axes = |axis: &str| {
                let names = quoted(axis).filter(|name| quoted(&manual).contains(name));
                names.map(|name| mesh.0.iter().position(|(own, _)| own == name)).collect::<Option<Vec<_>>>()
            };
            let cuts: Cuts =
                sharding.split(']').next()?.split('{').skip(1).map(axes).collect::<Option<_>>()?;
            cuts.iter().flatten().all_unique().then_some(cuts)
        };
        let all = |side| shardings(side).map(cuts).collect::<Option<Vec<_>>>();
        let cuts = [all(0)?, all(1)?];
        Some((mesh, cuts))
    }

    /// Each device of a group gets the combination of what they all have.
    fn all_reduce(self: &Rc<Self>, op: &Op, frames: &mut [Frame]) -> Result<(), Stop> {
        let groups = device_groups(op, frames.len()).ok_or_else(|| Stop::unsupported(op))?;
        let &[region] = op.regions() else { return Err(Stop::unsupported(op)) };
        for (group, (operand, result)) in
            groups.iter().cartesian_product(op.operands.iter().zip(op.results()).collect_vec())
        {
            let parts: Option<Vec<Datum>> =
                group.iter().map(|&it| frames[it].get(operand).cloned()).collect();
            let parts = parts.ok_or(Stop::Failed(op.name))?;
            let visit = Visit::new(self, parts.clone());
            let body = visit.region(region, &frames[group[0]]);
            let combine = |total: Value, part: &Datum| {
                let row = builtins::reshape(&part.value, &list(&[&[1], part.value.ty()?.shape()?].concat()))?;
                builtins::reduce_by(&body, &Value::from_iter([row]), &Value::from_iter([total]))?
                    .items()?
                    .first()
                    .cloned()
            };
            let total = parts[1..].iter().try_fold(parts[0].value.clone(), combine);
            let total = visit.finish(op, total.map(|total| vec![total]), true)?.remove(0);
            group.iter().for_each(|&device| drop(frames[device].insert(result, total.clone())));
        }
        Ok(())
    }
}

/// The groups of a collective, if they hold each device once.
fn device_groups(op: &Op, devices: usize) -> Option<Vec<Vec<usize>>> {
    op.attribute("use_global_device_ids")?;
    let groups = Tensor::from_attribute(op.attribute("replica_groups")?)?;
    let &[_, size @ (1..)] = groups.shape() else { return None };
    let ids = builtins::ints(&groups.into())?;
    let ids: Vec<usize> = ids.items()?.iter().map(|id| id.int()?.try_into().ok()).collect::<Option<_>>()?;
    ids.iter().copied().sorted().eq(0..devices).then(|| ids.chunks(size as usize).map(Vec::from).collect())
}

impl Mesh {
    /// From a text such as `#sdy.mesh<["a"=2, "b"=4]>`.
    fn read(text: &str) -> Option<Self> {
        let axes = text.split_once('[')?.1.strip_suffix("]>").filter(|axes| !axes.contains(']'))?;
        let axis = |axis: &str| {
            let size =
                axis.rsplit_once('=')?.1.trim().parse().ok().filter(|it| (1..=MAX_DEVICES).contains(it))?;
            Some((quoted(axis).next()?.to_owned(), size))
        };
        let axes: Vec<(String, i64)> = axes.split_terminator(',').map(axis).collect::<Option<_>>()?;
        axes.iter().try_fold(1, |count, (_, size)| Some(count * size).filter(|&it| it <= MAX_DEVICES))?;
        Some(Self(axes))
    }

    fn devices(&self) -> i64 {
        self.0.iter().map(|(_, size)| size).product()
    }

    fn parts(&self, axes: &[usize]) -> i64 {
        axes.iter().map(|&axis| self.0[axis].1).product()
    }

    /// Which of the parts that these axes cut a device has.
    fn part(&self, axes: &[usize], device: i64) -> i64 {
        let stride = |axis: usize| self.0[axis + 1..].iter().map(|(_, size)| size).product::<i64>();
        axes.iter().fold(0, |part, &axis| part * self.0[axis].1 + device / stride(axis) % self.0[axis].1)
    }

    fn shard(&self, whole: &Value, cuts: &Cuts, device: i64) -> Option<Value> {
        let shape = whole.ty()?.shape().filter(|shape| shape.len() == cuts.len())?;
        let sizes = shape.iter().zip(cuts).map(|(extent, axes)| extent / self.parts(axes)).collect_vec();
        let starts = sizes.iter().zip(cuts).map(|(size, axes)| size * self.part(axes, device)).collect_vec();
        builtins::slice(whole, &list(&starts), &list(&sizes), &list(&vec![1; sizes.len()]))
    }

    /// The tensor of which each device has a shard. Of the devices that have the same one, the first counts.
    fn joined(&self, shards: &[&Datum], cuts: &Cuts) -> Option<Value> {
        let all_axes = cuts.concat();
        let owner = |part| (0..self.devices()).position(|device| self.part(&all_axes, device) == part);
        let parts = (0..self.parts(&all_axes)).map(|part| Some(shards[owner(part)?].value.clone()));
        let mut parts: Vec<Value> = parts.collect::<Option<_>>()?;
        for (axis, axes) in cuts.iter().enumerate().rev() {
            let join = |row: &[Value]| builtins::concat(&Value::List(row.into()), &Value::Int(axis as i64));
            parts = parts.chunks(self.parts(axes) as usize).map(join).collect::<Option<_>>()?;
        }
        parts.pop()
    }
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('"').skip(1).step_by(2)
}
