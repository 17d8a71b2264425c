use anim_core::ErrorKind;
use anim_godot::plain::key_times::sample_times;

#[test]
fn a_linear_track_is_sampled_at_its_keys_and_both_ends() {
    assert_eq!(sample_times(&[-1.0, 0.25, 0.5, 3.0], 2.0, false).unwrap(), [0.0, 0.25, 0.5, 2.0]);
    assert_eq!(sample_times(&[0.0, 2.0], 2.0, false).unwrap(), [0.0, 2.0]);
}

#[test]
fn a_curved_track_keeps_its_keys_and_gains_even_samples() {
    let times = sample_times(&[0.0, 0.3001], 1.0, true).unwrap();
    assert!(times.contains(&0.3001));
    assert!(times.windows(2).all(|pair| (0.008..0.009).contains(&(pair[1] - pair[0]))));
    assert_eq!(sample_times(&[0.0], 1e9, true).unwrap_err().kind(), ErrorKind::LimitExceeded);
}
